#include <fmt/format.h>

#include <iostream>

#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/page/pages.hpp"
#include "bench/report/files.hpp"
#include "bench/report/table.hpp"
#include "bench/report/weak_spots.hpp"
#include "bench/runner/every_gpu.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

class Run final : public Command {
 public:
  Help help() const override {
    return {"run",
            "Check each case, time it, and give a verdict",
            {"run --suite quick", "run --suite headline --primitive scan --out h100",
             "run --device all --suite headline",
             "run --primitive transform_reduce --variant logsumexp --type bf16 --shape 8192x50257"}};
  }

  void declare(Flags& flags) override {
    declare_selection(flags, selection_);
    declare_session(flags, session_options_, &all_devices_);
    flags.text({"--out", "DIR", "Where to write report.json and report.html (default: results)"}, out_);
    flags.add({"--label", "KEY=VALUE", "Stored in the report"}, Flags::Count::many,
              [this](const std::string& label) { add_label(label); });
    flags.number<double>(
        {"--min-bandwidth", "PERCENT", "Fail if a copy reaches less of the theoretical bandwidth"},
        options_.min_bandwidth_percent);
  }

  int execute(const Program& program) override {
    const std::vector<Case> cases = select_cases(program.catalog, selection_, Purpose::timing);
    session_options_.primitives = names_of(program.catalog.primitives());
    options_.report_file = std::filesystem::path(out_) / "report.json";
    options_.program = program.path;
    options_.suite = selection_.suite;
    options_.seed = session_options_.seed;
    require_writable(options_.report_file);
    require_writable(options_.page_file());
    return all_devices_ ? run_on_all(cases) : run_once(cases, session_options_, options_).verdict.exit_code;
  }

 private:
  static RunResult run_once(const std::vector<Case>& cases, const SessionOptions& session_options,
                            const RunOptions& options) {
    Session session(cases, session_options, options.program);
    RunResult result = run_benchmarks(session, options);
    std::cerr << fmt::format("Report: {}\nPage: {}\n", options.report_file.string(),
                             options.page_file().string());
    std::cout << summary_table(result.report) << (options.suite == "sweep" ? weak_spots(result.report) : "")
              << describe_incidents(result.tally) << result.verdict.line << std::endl;
    return result;
  }

  int run_on_all(const std::vector<Case>& cases) const {
    if (session_options_.cpu_only) throw InputError("--cpu-only contradicts --device all");
    if (session_options_.supervision.in_process) {
      throw InputError("--in-process contradicts --device all, which gives each GPU processes of its own");
    }
    const int count = count_gpus_in_worker();
    const MachineResult machine = run_on_every_gpu(count, options_, [&](int gpu, const RunOptions& options) {
      SessionOptions session_options = session_options_;
      session_options.device = gpu;
      return run_once(cases, session_options, options);
    });
    const survey::Fleet fleet = survey_fleet(machine.collection, {.gpus_per_host = count});
    write_atomically(options_.page_file(), page::fleet_page(fleet));
    std::cerr << "Page of all GPUs: " << options_.page_file().string() << '\n';
    std::cout << '\n' << describe(fleet);
    return machine.exit_code;
  }

  void add_label(const std::string& label) {
    const std::size_t equals = label.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError(fmt::format("--label takes KEY=VALUE, not '{}'", label));
    }
    options_.labels[label.substr(0, equals)] = label.substr(equals + 1);
  }

  Selection selection_;
  SessionOptions session_options_;
  bool all_devices_ = false;
  RunOptions options_;
  std::string out_ = "results";
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace rowbench::suite
