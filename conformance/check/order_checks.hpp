// The checks of how an implementation groups float operations. Each compares results in host memory.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/verify/trial.hpp"
#include "conformance/verify/trial_cache.hpp"

namespace rowbench::suite {

/// Of one launch, unverified. The problem and the results are in host memory.
std::vector<Array> results_of(const Case& subject, const Problem& problem, Device& device);

/// The problems are those of the case's workload, in host memory. A broken promise throws WrongResult.
class OrderChecks {
 public:
  OrderChecks(const Case& subject, Device& device) : subject_(subject), device_(device) {}

  /// With the answers of `Variant::canonical`, made side by side.
  std::vector<Trial> canonical_trials(TrialCache& trials, std::span<const Pattern> patterns) const;
  /// The results must have the bits of those answers.
  void require_canonical(const Trial& trial) const;

  /// Each row must give the same bits among the rows reversed, described by offsets, and for the longest,
  /// alone. Returns false if the implementation takes none of those batches.
  bool require_batch_invariant(const Problem& problem) const;

  /// Running sums of non-negative items must never decrease, nor change at a zero.
  void require_monotone(const RowLayout& rows, Random random) const;

 private:
  const Case& subject_;
  Device& device_;
};

}  // namespace rowbench::suite
