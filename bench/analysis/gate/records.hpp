// The runs of both sides, regrouped by case.
#pragma once

#include <set>

#include "bench/analysis/gate/conditions.hpp"
#include "bench/analysis/gate/policy.hpp"

namespace rowbench::suite::gate {

/// What one side says of a case. It points into the side's runs.
struct CaseRuns {
  std::map<std::size_t, const Measurement*> readings;  ///< By the index of the run.
  std::string_view role;                               ///< Of its implementation. Empty in a plain file.
  std::set<std::string> failures;                      ///< Their reasons.
  const Incident* skip = nullptr;
  std::size_t skips = 0;  ///< How many runs skipped it.
};

struct Record {
  CaseRuns base, candidate;

  /// Whether the candidate skipped it in a larger share of its runs than the base did.
  bool is_skipped_more() const {
    return candidate.skips * base.readings.size() > base.skips * candidate.readings.size();
  }
};

/// By name, with any tag, for the cases of the policy's subset. A failure of a whole run, such as
/// `bandwidth`, is in every subset.
std::map<std::string, Record> records_of(const Side& base, const Side& candidate, const Policy& policy);

/// Under a paired policy it leaves out a run whose partner lacks the case.
Evidence evidence_of(const Record& record, const Policy& policy);

/// A reading's time, or across devices its percent of the ceiling.
double figure_of(const Measurement& reading, const Policy& policy);

}  // namespace rowbench::suite::gate
