#pragma once

#include "bench/gate/run.hpp"
#include "bench/report/json_node.hpp"

namespace rowbench::suite::gate {

/// Reads the output of any version of Google Benchmark. A benchmark's reading is the median `real_time` of
/// its repetitions; where the file has only aggregates, their median, or else their mean. One error row fails
/// the benchmark, and one with no time above zero counts as skipped. Benchmarks that share a name are tagged,
/// as in namesakes.hpp. Throws InputError.
Run plain_run_of(const JsonNode& document);

}  // namespace rowbench::suite::gate
