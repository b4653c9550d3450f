// What the terminal and Markdown forms of a comparison both say. Text from a report is not yet escaped.
#pragma once

#include "bench/gate/comparison.hpp"

namespace rowbench::suite::gate {

/// "FAIL: 1 slower, 2 inconclusive, 0 faster, 37 same of 40 gated cases; 1 missing", and then all else
/// that limits the verdict. It holds no text from a report.
std::string verdict_line(const Comparison& comparison);

/// Sentences on how to read the table. They hold no text from a report.
std::vector<std::string> explanations(const Comparison& comparison);

std::vector<std::string> finding_headings();
inline constexpr std::string_view finding_alignment = "llrrrlrl";

/// The name is the first cell and the remarks are the last; no other holds text from a report.
std::vector<std::string> finding_cells(const Finding& finding, const Comparison& comparison);

}  // namespace rowbench::suite::gate
