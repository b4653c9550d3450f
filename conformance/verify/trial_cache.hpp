#pragma once

#include <map>

#include "conformance/device/device.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite {

/// The trials of one workload, each made once for all its implementations.
class TrialCache {
 public:
  /// Given a `maker`, which must outlive the cache, the oracle makes them in its memory.
  TrialCache(Workload workload, std::uint64_t seed, Device* maker = nullptr)
      : workload_(std::move(workload)), seed_(seed), maker_(maker) {}

  const Workload& workload() const { return workload_; }

  /// All the rows.
  const Trial& whole(Pattern pattern);
  /// The rows that an implementation is run on: all, or for the two slow baselines a leading part.
  const Trial& part_for(const Implementation& implementation, Pattern pattern);
  /// The factor that takes the time of `part_for` to that of `whole`.
  double scale_for(const Implementation& implementation, Pattern pattern);

 private:
  Workload workload_;
  std::uint64_t seed_;
  Device* maker_;
  std::vector<RowLayout> rows_;
  std::map<Pattern, Trial> whole_;
  std::map<std::pair<Pattern, Role>, Trial> parts_;
};

}  // namespace rowbench::suite
