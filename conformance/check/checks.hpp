// The checks. Each throws WrongResult, or LacksProperty if the results are right. checks.cpp lists them.
#pragma once

#include "conformance/check/case_runner.hpp"

namespace rowbench::suite {

/// Each check that applies to the case, in turn.
void run_checks(CaseRunner& runner);

/// On whole, random and composed values, and lone items.
void run_brief_checks(CaseRunner& runner);

/// The kept call's inputs arrive only after the call has been made, so work that is not ordered by the stream
/// reads the old ones.
void check_stream_order(CaseRunner& runner, Draw draw);

// In rounding_checks.cpp. These see what no one result shows.

/// Where the bound is far under the results' spacing, they must not lean one way. It takes so many of them.
void check_rounding(CaseRunner& runner);
inline constexpr std::int64_t fewest_roundings = 1000;
/// A problem's bound is too wide for that, so its 16-bit results must not be its answers, truncated.
void check_truncation(CaseRunner& runner);

/// In leaks.cpp. The memory in use must stop growing as the kept call is launched again and again.
void check_leaks(CaseRunner& runner);

// In promise_checks.cpp.
void check_same_bits(CaseRunner& runner);
void check_padding(CaseRunner& runner);
void check_graph_capture(CaseRunner& runner);
void check_threads(CaseRunner& runner);

// In order_checks.cpp. These compare results in host memory.

/// The results must have the bits of `Variant::canonical`.
void check_canonical_order(CaseRunner& runner);
/// Each row must give the same bits among the rows reversed, described by offsets, and for the longest,
/// alone.
void check_batch_invariance(CaseRunner& runner);
/// Running sums of non-negative items must never decrease, nor change at a zero.
void check_monotone_sums(CaseRunner& runner);

}  // namespace rowbench::suite
