// From single looks at a GPU to the telemetry of a run.
#pragma once

#include <functional>
#include <set>

#include "bench/report/telemetry.hpp"

namespace rowbench::suite {

/// Adds a look that is later than all those in `run`.
void absorb(Telemetry& run, const Telemetry& look);

/// Tells other processes from the one at a time that rowbench has on a GPU. The driver's numbers for them
/// need not be those of a container, so where none is recognised, the earliest to come after the first look
/// is taken for it.
class ProcessSieve {
 public:
  explicit ProcessSieve(std::function<bool(std::int64_t pid)> is_ours) : is_ours_(std::move(is_ours)) {}

  /// The first call must come before rowbench opens the GPU.
  void keep_others(std::vector<Telemetry::Process>& processes);

 private:
  std::function<bool(std::int64_t)> is_ours_;
  bool has_looked_ = false;
  std::set<std::int64_t> others_;
  std::int64_t presumed_ours_ = -1;
};

}  // namespace rowbench::suite
