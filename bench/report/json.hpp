// The one writer of reports, and the one reader. Reading throws InputError.
#pragma once

#include "bench/report/report.hpp"
#include "bench/util/json_node.hpp"

namespace rowbench::suite {

std::string to_json_text(Report report);

/// Checks what the rest of the program relies on: figures in their ranges, each case once, and a role for
/// each implementation.
Report report_from(const JsonNode& document);
inline Report parse_report(std::string_view text) { return report_from(JsonNode::parse(text)); }

/// Reads the output of any version of Google Benchmark. A benchmark's time is the median `real_time` of its
/// repetitions; where the file has only aggregates, their median, or else their mean. One error row fails the
/// benchmark, and one with no time above zero counts as skipped. Benchmarks that share a name get a tag, as
/// in "copy <2 of 3>", which has the count so that adding a namesake cannot make the wrong two meet.
Report report_from_plain_file(const JsonNode& document);

/// Of an object that has a `schema_version`.
void require_known_version(const JsonNode& object);

}  // namespace rowbench::suite
