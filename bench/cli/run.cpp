#include <fmt/format.h>

#include <iostream>

#include "bench/cases/kernel_files/kernel_files.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/render/run_text.hpp"
#include "bench/report/origin.hpp"
#include "bench/run/every_gpu.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

/// To Google Benchmark, "all" is every case, and a leading '-' asks for those that do not match.
std::string as_filter(const std::string& benchmark_filter) {
  if (benchmark_filter == "all") return "";
  return benchmark_filter.starts_with('-') ? "^(?!.*(?:" + benchmark_filter.substr(1) + "))"
                                           : benchmark_filter;
}

class Run final : public Command {
 public:
  Help help() const override {
    return {"run",
            "Check each case, time it, and give a verdict",
            {"run --suite quick", "run --suite headline --primitive scan --out h100",
             "run --device all --suite headline", "run --kernel mine.cu",
             "run --primitive transform_reduce --variant logsumexp --type bf16 --shape 8192x50257"}};
  }

  void declare(Flags& flags) override {
    declare_selection(flags, selection_);
    kernels_.declare(flags);
    kernels_.declare_problems(flags);
    declare_session(flags, session_options_, &all_devices_);
    declare_report(flags, out_, options_.labels);
    flags.number<double>(
        {"--min-bandwidth", "PERCENT", "Fail if a copy reaches less of the theoretical bandwidth"},
        options_.min_bandwidth_percent);
    declare_timing(flags, selection_);
    declare_google_benchmark_flags(flags);
  }

  int execute(const Program& program) override {
    require_compatible_flags();
    if (benchmark_filter_) selection_.filter = as_filter(*benchmark_filter_);
    kernels_.choose_suite_to_time(selection_);
    options_.report_file = std::filesystem::path(out_) / "report.json";
    options_.program = program.path;
    options_.suite = selection_.suite;
    options_.seed = session_options_.seed;
    const Catalog catalog = with_kernels(program.catalog);
    const std::vector<Case> cases = select_cases(catalog, selection_, Purpose::timing);
    session_options_.primitives = primitives_in_question(catalog);
    session_options_.left_out = left_out_of(cases, selection_);
    options_.selection = selection_as_flags(selection_, kernels_.names_in(catalog));
    require_writable(options_);
    const FolderClaim claim(out_);
    return all_devices_ ? run_on_all(cases, program.platform) : run_on_one(cases);
  }

 private:
  void declare_google_benchmark_flags(Flags& flags) {
    flags.add({"--benchmark_filter", "REGEX", "As --filter; a leading '-' leaves the matches out"},
              Flags::Count::one, [this](const std::string& filter) { benchmark_filter_ = filter; });
    flags.number<int>({"--benchmark_repetitions", "N", "Take exactly this many samples of each case"},
                      options_.samples);
    flags.add({"--benchmark_out", "FILE", "Also write the report to this file"}, Flags::Count::one,
              [this](const std::string& file) { options_.copy_file = file; });
    flags.add({"--benchmark_out_format", "json", "The only format of --benchmark_out"}, Flags::Count::one,
              [](const std::string& format) {
                if (format != "json")
                  throw InputError("--benchmark_out_format takes only json; 'rowbench export' writes CSV");
              });
  }

  /// Before anything is written, so that a slip replaces no report.
  void require_compatible_flags() const {
    require_consistent(session_options_);
    if (benchmark_filter_ && !selection_.filter.empty())
      throw InputError("give --filter or --benchmark_filter, not both");
    if (options_.samples == 0) throw InputError("--benchmark_repetitions must be more than 0");
    if (!all_devices_) return;
    if (session_options_.cpu_only) throw InputError("--cpu-only contradicts --device all");
    if (session_options_.supervision.in_process) {
      throw InputError("--in-process contradicts --device all, which gives each GPU processes of its own");
    }
    if (!options_.copy_file.empty())
      throw InputError("--benchmark_out contradicts --device all, which writes a report for each GPU");
  }

  /// A file that cannot be used fails the run, so that no earlier pass is taken for its own.
  Catalog with_kernels(const Catalog& catalog) {
    try {
      return kernels_.added_to(catalog, session_options_.supervision);
    } catch (const InputError& error) {
      if (!std::filesystem::is_directory(out_)) throw;
      options_.selection = selection_as_flags(selection_, kernels_.likely_names());
      const FolderClaim claim(out_);
      keep_earlier_report(options_);
      record_failure({"kernel file", error.what()}, options_);
      throw;
    }
  }

  static RunResult run_once(const std::vector<Case>& cases, const SessionOptions& session_options,
                            const RunOptions& options) {
    Session session(cases, session_options, options.program);
    RunResult result = run_benchmarks(session, options);
    std::cerr << fmt::format("Report: {}\nPage: {}\n", display_text(options.report_file.string()),
                             display_text(options.page_file().string()));
    std::cout << (result.report.profile ? profile_table(*result.report.profile)
                                        : summary_table(result.report))
              << (suite_named(options.suite).shows_weak_spots ? weak_spots(result.report) : "")
              << display_lines(describe_incidents(result.tally)) << result.verdict.line << std::endl;
    return result;
  }

  int run_on_one(const std::vector<Case>& cases) {
    const std::optional<int> gpu = session_options_.device;
    if (gpu) options_.labels.try_emplace(gpu_label, fmt::to_string(*gpu));
    supersede_report(options_);
    try {
      return run_once(cases, session_options_, options_).verdict.exit_code;
    } catch (const UnusableGpu& error) {
      record_unusable_gpu(gpu.value_or(0), options_, error.what());
      throw;
    }
  }

  int run_on_all(const std::vector<Case>& cases, const Platform& platform) const {
    const AllGpus all(
        options_,
        [&] { return GpuCensus::take([&] { return platform.uuids(); }, session_options_.supervision); },
        [](int, const RunOptions& own) { supersede_report(own); });
    const MachineResult machine = run_in_turn(all, [&](const AllGpus::Gpu& gpu) {
      SessionOptions session_options = session_options_;
      session_options.device = gpu.number;
      return run_once(cases, session_options, gpu.files);
    });
    all.publish(machine.collection);
    return machine.exit_code;
  }

  Selection selection_;
  KernelFiles kernels_;
  SessionOptions session_options_;
  std::optional<std::string> benchmark_filter_;
  bool all_devices_ = false;
  RunOptions options_;
  std::string out_ = "results";
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace rowbench::suite
