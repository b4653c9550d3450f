// The gate: a verdict on each case, and on the whole.
#pragma once

#include <set>

#include "bench/analysis/gate/conditions.hpp"
#include "bench/analysis/gate/policy.hpp"

namespace rowbench::suite::gate {

/// The worst first. A case is `missing` if the candidate lacks or skipped what the base measured, or the base
/// stopped before it; `added` if only the candidate measured it, and `skipped` if neither did. It is
/// `accepted` if it would be slower or inconclusive, but is surely within the slowdown that a rule accepts.
enum class Status { failed, missing, slower, inconclusive, accepted, faster, same, added, skipped };

std::string_view name_of(Status status);

/// Slower if the whole interval is beyond the threshold, and inconclusive if a part is. Otherwise the same,
/// unless it is all under 1 and reaches a gain of more than the threshold.
Status judge(const Interval& interval, double threshold_percent);

/// One side's result for a case.
struct SideResult {
  std::size_t runs = 0;
  double value = 0;  ///< The median of the runs' nanoseconds, or of their percent of the ceiling.
  bool extrapolated = false;
  bool throttled = false;
  std::set<std::string> favours;  ///< Those that any run has.
};

struct ComparedCase {
  std::string name;
  Status status = Status::skipped;
  bool gated = false;  ///< Whether its speed can fail the gate.
  SideResult base, candidate;
  std::optional<Interval> interval;
  std::string reason;  ///< Why it has no interval.
  double threshold_percent = 0;
  std::optional<Rule> acceptance, exclusion;

  /// Its time may then leave out work that the base's has.
  bool is_newly_favoured() const { return !std::ranges::includes(base.favours, candidate.favours); }
  bool is_undecided() const { return gated && status == Status::inconclusive; }
};

struct Comparison {
  Policy policy;
  std::size_t base_runs = 0, candidate_runs = 0;
  std::vector<std::string> incomplete_base, incomplete_candidate;  ///< Files.
  std::vector<ChangedFact> changes;
  std::vector<ComparedCase> cases;  ///< The worst first.
  std::size_t base_commits = 1;
  std::size_t unselected_failures = 0;  ///< The candidate's failed cases that the subset leaves out.
  std::vector<Rule> idle_rules;         ///< Those that match no case, or accept a slowdown that none has.
  std::size_t disturbed_runs = 0;       ///< Of both sides.

  bool fails(const ComparedCase& compared) const;
  bool passes() const;
  int exit_code() const { return passes() ? 0 : 1; }

  /// The largest ratio that an undecided case may have, which can be infinite. Absent if there is no such
  /// case.
  std::optional<double> worst_undecided_ratio() const;
  /// "fail", "inconclusive" if it passes with undecided cases, or else "pass".
  std::string_view outcome() const;
};

/// Throws InputError if the sides cannot be compared, or would pass with nothing compared.
Comparison compare(const Side& base, const Side& candidate, const Policy& policy);

}  // namespace rowbench::suite::gate
