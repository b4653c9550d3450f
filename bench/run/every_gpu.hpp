// `--device all`
#pragma once

#include "bench/analysis/collection.hpp"
#include "bench/run/benchmark_run.hpp"
#include "bench/util/folder_claim.hpp"

namespace rowbench::suite {

/// The GPUs that CUDA sees, or why there are none.
struct GpuCensus {
  std::vector<std::string> uuids;
  std::optional<std::string> failure;

  /// Asks in a worker process, so that this one never initialises CUDA.
  static GpuCensus take(const std::function<std::vector<std::string>()>& uuids,
                        const Supervision& supervision);
};

/// GPU 0, each that CUDA sees, and each that has a report from an earlier run. Each has a folder `gpuN`
/// beside the machine's `report_file`, which is claimed for as long as this lives.
class AllGpus {
 public:
  struct Gpu {
    int number;
    RunOptions files;
    std::string uuid;        ///< Empty if it cannot be used,
    std::string why_absent;  ///< and then why.
  };

  /// No earlier report or page may pass for this run's. So `replace_report` gets each GPU, and those with
  /// earlier reports before CUDA starts, which may hang.
  AllGpus(RunOptions options, const std::function<GpuCensus()>& count,
          const std::function<void(int gpu, const RunOptions&)>& replace_report);

  const std::vector<Gpu>& gpus() const { return gpus_; }
  /// Writes the page of all GPUs, and prints what it shows.
  void publish(const analysis::Collection& machine) const;

 private:
  RunOptions options_;
  std::vector<Gpu> gpus_;
  std::deque<FolderClaim> claims_;
};

struct MachineResult {
  analysis::Collection collection;
  int exit_code = 0;  ///< The gravest of the runs'.
};

/// Takes the GPUs in turn, since checks and CPU cases use every core, and stops only if interrupted. One that
/// is absent, or for which `run_on` throws InputError, gets a failed report.
MachineResult run_in_turn(const AllGpus& all, const std::function<RunResult(const AllGpus::Gpu&)>& run_on);

}  // namespace rowbench::suite
