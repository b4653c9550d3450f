#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// What a reader should know of a figure, in a few words each.
std::vector<std::string> marks_of(const Measurement& m);

}  // namespace rowbench::suite
