// A qualification's work on the GPU, which a worker process does.
#pragma once

#include "bench/qualify/load/load.hpp"
#include "bench/qualify/platform.hpp"

namespace rowbench::suite {

struct Examination {
  const Platform& platform;
  const Catalog& catalog;
  double seconds = 60;  ///< From when the GPU is open.
  std::uint64_t seed = 1;
  std::optional<load::HardwareFault> fault;
  Clock::time_point origin = Clock::now();  ///< Of the report's times.
  int turn_file =
      -1;  ///< GPUs share the way to the host, so each measures transfers while it has this locked.

  std::vector<load::LoadEntry> mix = load::mix_with_kernel_files(catalog);

  /// Adds to the report the device, its figures, and the load's coverage and faults. `tell` hears of it as
  /// soon as the GPU is open, and then every second. Throws GpuError, WrongResult or Skip.
  Report run(int gpu, Report report, const std::function<void(const Report&)>& tell) const;
};

}  // namespace rowbench::suite
