#include "bench/runner/every_gpu.hpp"

#include <fmt/format.h>

#include <iostream>

#include "bench/machine/gpu_count.hpp"
#include "bench/runner/folder_claim.hpp"
#include "bench/survey/display_text.hpp"
#include "bench/survey/origin.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

std::string gpu_count_as_text() {
  if constexpr (ROWBENCH_HAS_CUDA) return fmt::to_string(count_gpus());
  throw GpuError("this program was built without CUDA");
}

/// Runs one GPU in a folder of its own, and returns whether to go on.
bool add_run(int gpu, const RunOptions& options, const RunOnGpu& run_on, MachineResult& machine) {
  const RunOptions own = options_for(gpu, options);
  const FolderClaim claim(own.report_file.parent_path());
  supersede_report(own);
  RunResult result;
  try {
    result = run_on(gpu, own);
  } catch (const InputError& error) {
    result = record_unusable_gpu(gpu, own, error.what());
    std::cerr << fmt::format("GPU {}: {}\n", gpu, display_text(result.report.failed.front().reason));
  }
  machine.collection.reports.push_back(std::move(result.report));
  machine.exit_code = std::max(machine.exit_code, result.verdict.exit_code);
  return !result.tally.interruption;
}

RunResult refuse_lost_gpu(int, const RunOptions& own) { throw InputError(why_gpu_is_missed(own)); }

}  // namespace

RunOptions options_for(int gpu, RunOptions options) {
  const std::filesystem::path file = options.report_file;
  options.report_file = file.parent_path() / fmt::format("gpu{}", gpu) / file.filename();
  options.labels[survey::gpu_label] = fmt::to_string(gpu);
  return options;
}

bool has_report_of(int gpu, const RunOptions& options) {
  return std::filesystem::exists(options_for(gpu, options).report_file);
}

std::string why_gpu_is_missed(const RunOptions& own) {
  return fmt::format(
      "an earlier run had this GPU, and CUDA no longer sees it; if it is gone on purpose, remove {}",
      own.report_file.parent_path().string());
}

int count_gpus_in_worker() {
  const Outcome outcome = supervise_one(gpu_count_as_text, {});
  if (outcome.status != Outcome::Status::passed) throw UnusableGpu("no GPU can be used: " + outcome.detail);
  if (outcome.detail == "0") throw UnusableGpu("no GPU can be used: CUDA sees none");
  return std::stoi(outcome.detail);
}

MachineResult run_on_every_gpu(int count, const RunOptions& options, const RunOnGpu& run_on) {
  MachineResult machine;
  for (int gpu = 0; gpu < count || has_report_of(gpu, options); ++gpu) {
    if (!add_run(gpu, options, gpu < count ? run_on : refuse_lost_gpu, machine)) break;
  }
  return machine;
}

}  // namespace rowbench::suite
