#include "bench/run/every_gpu.hpp"

#include <iostream>

#include "bench/render/page/pages.hpp"
#include "bench/report/origin.hpp"
#include "bench/run/workers/ask.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {

GpuCensus GpuCensus::take(const std::function<std::vector<std::string>()>& uuids,
                          const Supervision& supervision) try {
  return {ask_worker(uuids, for_start_up(supervision), "no GPU can be used: ")};
} catch (const InputError& error) {
  return {.failure = error.what()};
}

AllGpus::AllGpus(RunOptions options, const std::function<GpuCensus()>& count,
                 const std::function<void(int gpu, const RunOptions&)>& replace_report)
    : options_(std::move(options)) {
  const auto add_up_to = [&](std::size_t least) {
    for (auto number = static_cast<int>(gpus_.size());; ++number) {
      RunOptions own = options_;
      own.report_file =
          own.report_file.parent_path() / fmt::format("gpu{}", number) / own.report_file.filename();
      own.labels[gpu_label] = fmt::to_string(number);
      if (gpus_.size() >= least && !std::filesystem::exists(own.report_file)) return;
      claims_.emplace_back(own.report_file.parent_path());
      replace_report(number, gpus_.emplace_back(Gpu{number, own}).files);
    }
  };
  keep_earlier_report(options_);
  remove_stale(options_.report_file);
  remove_stale(options_.page_file());
  add_up_to(1);
  const GpuCensus census = count();
  add_up_to(census.uuids.size());
  for (Gpu& gpu : gpus_) {
    if (gpu.number < std::ssize(census.uuids)) {
      gpu.uuid = census.uuids[gpu.number];
    } else {
      gpu.why_absent = census.failure.value_or(fmt::format(
          "an earlier run had this GPU, and CUDA no longer sees it; if it is gone on purpose, remove {}",
          gpu.files.report_file.parent_path().string()));
    }
  }
}

void AllGpus::publish(const analysis::Collection& machine) const {
  const analysis::Fleet fleet = survey_fleet(machine, {.gpus_per_host = static_cast<int>(gpus_.size())});
  write_atomically(options_.page_file(), page::fleet_page(fleet));
  std::cerr << "Page of all GPUs: " << display_text(options_.page_file().string()) << '\n';
  std::cout << '\n' << describe(fleet);
}

MachineResult run_in_turn(const AllGpus& all, const std::function<RunResult(const AllGpus::Gpu&)>& run_on) {
  MachineResult machine;
  for (const AllGpus::Gpu& gpu : all.gpus()) {
    RunResult result;
    try {
      if (gpu.uuid.empty()) throw InputError(gpu.why_absent);
      result = run_on(gpu);
    } catch (const InputError& error) {
      result = record_unusable_gpu(gpu.number, gpu.files, error.what());
      std::cerr << fmt::format("GPU {}: {}\n", gpu.number, display_text(result.report.failed.front().reason));
    }
    machine.collection.reports.push_back(std::move(result.report));
    machine.exit_code = std::max(machine.exit_code, result.verdict.exit_code);
    if (result.tally.interruption) break;
  }
  return machine;
}

}  // namespace rowbench::suite
