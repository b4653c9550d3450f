#include "bench/runner/every_gpu.hpp"

#include <fmt/format.h>

#include <iostream>
#include <map>

#include "bench/machine/gpu_count.hpp"
#include "bench/page/pages.hpp"
#include "bench/report/files.hpp"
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

void clear_machine_files(const RunOptions& options) {
  keep_earlier_report(options);
  remove_stale(options.report_file);
  remove_stale(options.page_file());
}

void publish_machine(const survey::Collection& machine, int expected_gpus, const RunOptions& options) {
  const survey::Fleet fleet = survey_fleet(machine, {.gpus_per_host = expected_gpus});
  write_atomically(options.page_file(), page::fleet_page(fleet));
  std::cerr << "Page of all GPUs: " << display_text(options.page_file().string()) << '\n';
  std::cout << '\n' << describe(fleet);
}

MachineResult run_on_every_gpu(int count, const RunOptions& options, const RunOnGpu& run_on) {
  std::map<int, FolderClaim> claims;
  const auto begin = [&](int gpu) {
    const RunOptions own = options_for(gpu, options);
    if (claims.try_emplace(gpu, own.report_file.parent_path()).second) supersede_report(own);
  };
  // An interruption must leave no earlier pass in the folder of a GPU whose turn has not come.
  int known = 0;
  for (; known < count || has_report_of(known, options); ++known) {
    if (has_report_of(known, options)) begin(known);
  }
  MachineResult machine;
  for (int gpu = 0; gpu < known; ++gpu) {
    begin(gpu);
    if (!add_run(gpu, options, gpu < count ? run_on : refuse_lost_gpu, machine)) break;
  }
  return machine;
}

}  // namespace rowbench::suite
