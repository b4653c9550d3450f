#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// What a reader should know of a figure, in a few words each.
std::vector<std::string> marks_of(const Measurement& m);

/// How many rows are of the reference on inputs where it has only itself to agree with.
std::size_t count_unproven(const Report& report);

inline std::size_t count_verified(const Report& report) {
  return report.benchmarks.size() - count_unproven(report);
}

}  // namespace rowbench::suite
