// The verified load: the primitives back to back over all of a GPU's memory, with every launch checked.
#pragma once

#include "bench/qualify/load/diagnosis.hpp"
#include "bench/qualify/load/mix.hpp"
#include "bench/util/clock.hpp"

namespace rowbench::suite::load {

/// What the load has shown so far.
struct Evidence {
  struct Phase {
    std::string name;  ///< "preparing", "steady" or "pulsed"
    Clock::time_point start, end;
  };
  /// Of one primitive.
  struct Speed {
    Case subject;
    std::int64_t items, bytes;      ///< Of one launch.
    std::vector<double> launch_ns;  ///< The mean of a batch, in each of the latest steady rounds.
  };

  std::int64_t bytes_covered = 0;  ///< Written and read back, with both values in each bit.
  int sms_covered = 0;             ///< Each ran every primitive alone, and was right.
  std::array<bool, unit_names.size()> units_verified{};  ///< On every SM.
  std::int64_t launches_verified = 0;
  std::int64_t bytes_moved = 0;  ///< Over the whole memory, by launches, checks and pattern tests.
  std::vector<Phase> phases;
  std::vector<Speed> speeds;
  std::vector<Fault> faults;
};

struct LoadOptions {
  Clock::time_point deadline;  ///< However soon it is, everything is covered once.
  std::uint64_t seed = 1;
  std::vector<LoadEntry> mix = the_mix();
};

/// Runs until the deadline, or until a fault that would spoil all later work. `tell` hears the evidence after
/// each step. Throws Skip if there is too little memory, and GpuError.
Evidence run_load(Rig& rig, const Catalog& catalog, const LoadOptions& options,
                  const std::function<void(const Evidence&)>& tell);

}  // namespace rowbench::suite::load
