#pragma once

#include "bench/run/every_gpu.hpp"

namespace rowbench::suite::test {

/// `run --device all` where CUDA sees so many GPUs, and `run_on` stands for the run of each.
inline MachineResult run_on_every_gpu(int count, const RunOptions& options,
                                      const std::function<RunResult(int, const RunOptions&)>& run_on) {
  const AllGpus all(
      options, [=] { return GpuCensus{std::vector<std::string>(count, "GPU-1")}; },
      [](int, const RunOptions& own) { supersede_report(own); });
  return run_in_turn(all, [&](const AllGpus::Gpu& gpu) { return run_on(gpu.number, gpu.files); });
}

}  // namespace rowbench::suite::test
