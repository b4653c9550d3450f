#pragma once

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// A problem with its right answer; or a chunk of them, whose arrays say where they belong.
struct Trial {
  Problem problem;
  std::vector<Array> expected;      ///< The used part of each output.
  std::vector<Array> error_bounds;  ///< For each output; empty where results must be equal.
};

/// The rows of each operand of a workload, which follow from the seed and the shape.
std::vector<RowLayout> draw_rows(const Workload& workload, std::uint64_t seed);

Recipe recipe_of(const Workload& workload, Draw draw, std::uint64_t seed);

/// Fills those rows with values of one pattern. `earlier` is as for `Oracle::draw`.
Problem draw_problem(const Workload& workload, const std::vector<RowLayout>& rows, Draw draw,
                     std::uint64_t seed, const Problem* earlier = nullptr);

/// All that the workload is checked on.
std::vector<Pattern> patterns_of(const Workload& workload);

/// Whether float results on such values are held to a bound, rather than to equality.
bool rounds(const Variant& variant, Type type, Pattern pattern);

/// Cuts the outputs of extent `entries` to the length that `last_of` reads from the `offsets` output.
void keep_used_entries(const Variant& variant, Trial& trial,
                       const std::function<std::int64_t(const Array&)>& last_of);

/// Finds the right answer with the reference, on all cores.
Trial solve(const Workload& workload, Problem problem, Pattern pattern);
/// Its two halves.
Trial solve_without_bounds(const Workload& workload, Problem problem);
Trial with_bounds(const Workload& workload, Trial trial, Pattern pattern, bool allows_drift = false);
/// The first half, by another statement of the variant than its reference.
Trial solve_by(const RowFunction& function, const Workload& workload, Problem problem);

/// The trial of a problem that was read from files. Their values stand for `Pattern::random`, whose later
/// rounds each have a stretch of generated ones; the other patterns have only those. Throws Skip if there is
/// no one right answer.
Trial given_trial(const Workload& workload, const Problem& given, Draw draw, std::uint64_t seed);

/// The variant's worked example, whose answer is given rather than computed.
Trial example_trial(const Workload& workload);

/// The least bytes that the trial must move: each input read once, and each output written once.
std::int64_t bytes_moved(const Workload& workload, const Trial& trial);
std::int64_t bytes_read(const Workload& workload, const std::vector<RowLayout>& operands);

/// About how much memory one set of a workload's inputs and outputs takes, known before any is allocated.
std::int64_t footprint(const Workload& workload);

}  // namespace rowbench::suite
