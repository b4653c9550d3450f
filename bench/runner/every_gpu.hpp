// `--device all`
#pragma once

#include "bench/runner/benchmark_run.hpp"
#include "bench/survey/collection.hpp"

namespace rowbench::suite {

/// Those of one GPU, which has a folder `gpuN` beside the machine's `report_file`.
RunOptions options_for(int gpu, RunOptions options);
bool has_report_of(int gpu, const RunOptions& options);
/// For a GPU that has a report from an earlier run, and is gone.
std::string why_gpu_is_missed(const RunOptions& own);

/// Asks a worker process, so that this one never initialises CUDA. Throws UnusableGpu if there is no GPU.
int count_gpus_in_worker();

/// So that no earlier page, nor the report of an earlier run on one GPU, passes for this run's.
void clear_machine_files(const RunOptions& options);
/// Writes the page of all GPUs, and prints what it shows.
void publish_machine(const survey::Collection& machine, int expected_gpus, const RunOptions& options);

/// Runs the cases on one GPU, and writes its report. Throws InputError if it cannot.
using RunOnGpu = std::function<RunResult(int gpu, const RunOptions&)>;

struct MachineResult {
  survey::Collection collection;
  int exit_code = 0;  ///< The gravest of the runs'.
};

/// Takes the GPUs in turn, since checks and CPU cases use every core, and stops only if interrupted. One that
/// cannot be used gets a failed report that says why, and so does one past `count` that has a report there
/// from an earlier run.
MachineResult run_on_every_gpu(int count, const RunOptions& options, const RunOnGpu& run_on);

}  // namespace rowbench::suite
