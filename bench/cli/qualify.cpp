#include <fmt/format.h>
#include <sys/mman.h>

#include <iostream>

#include "bench/cases/kernel_files/kernel_files.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/qualify/candidate.hpp"
#include "bench/report/origin.hpp"
#include "bench/run/every_gpu.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// A unit's name stands for the kind `unit`, on that one.
load::HardwareFault parse_fault(const std::string& text) {
  using Kind = load::HardwareFault::Kind;
  constexpr auto last_kind = static_cast<std::ptrdiff_t>(Kind::unit);
  std::vector<std::string> names{"address", "sm", "upset", "transfer", "unit"};
  names.insert(names.end(), load::unit_names.begin(), load::unit_names.end());
  const std::size_t at = text.find('@');
  const auto index = std::ranges::find(names, text.substr(0, at)) - names.begin();
  if (index == std::ssize(names)) throw unknown_name("fault", text.substr(0, at), names);
  load::HardwareFault fault{static_cast<Kind>(std::min(index, last_kind))};
  if (fault.kind == Kind::upset) fault.onset = 10'000;
  if (at != std::string::npos)
    fault.onset = Flags::parse_number<int>("--plant, after '@',", text.substr(at + 1));
  if (index > last_kind) fault.unit = static_cast<load::Unit>(index - last_kind - 1);
  return fault;
}

class Qualify final : public Command {
 public:
  Help help() const override {
    return {"qualify",
            "Load all of a GPU, check every launch, and say if it is healthy",
            {"qualify", "qualify --device all --seconds 10", "qualify --seconds 3600 --out burn-in",
             "qualify --device all --save-baseline site.json"}};
  }

  void declare(Flags& flags) override {
    flags.number<double>({"--seconds", "N", fmt::format("How long to load it (default: {})", seconds_)},
                         seconds_);
    declare_device(flags, device_, &all_devices_, "all at once");
    flags.add({"--baseline", "FILE", "Hold the speed to these cards, not to the built-in ones"},
              Flags::Count::one, [this](const std::string& file) { baseline_ = file; });
    flags.add({"--save-baseline", "FILE", "Add this GPU's figures to that file"}, Flags::Count::one,
              [this](const std::string& file) { saved_baseline_ = file; });
    kernels_.declare(flags);
    declare_report(flags, out_, files_.labels);
    flags.number<std::uint64_t>({"--seed", "N", "Every input follows from it (default: 1)"}, files_.seed);
    declare_time_limit(flags, supervision_, "A GPU that does not answer for longer has hung");
    flags.add(
        {"--plant", "FAULT[@N]", "Rehearse a fault: address, sm, upset, unit or transfer, after N launches"},
        Flags::Count::one,
        [this](const std::string& text) { fault_ = parse_fault(text), files_.labels[planted_label] = text; });
  }

  int execute(const Program& program) override {
    constexpr double a_year = 365 * 86400;
    if (seconds_ == 0 || seconds_ > a_year)
      throw InputError("--seconds must be more than 0, and at most a year");
    files_.report_file = std::filesystem::path(out_) / "report.json";
    files_.program = program.path;
    // Saving to the file that --baseline names only adds to it.
    if (std::error_code absent;
        baseline_ && !std::filesystem::equivalent(*baseline_, saved_baseline_.value_or(""), absent))
      protect_input(*baseline_);
    require_writable(files_);
    if (saved_baseline_) {
      require_apart(*saved_baseline_, files_);
      require_savable(*saved_baseline_);
    }
    const Baselines baselines = baseline_ ? Baselines(*baseline_) : Baselines();
    const Catalog catalog = kernels_.added_to(program.catalog, {supervision_.time_limit});
    const Examination examination{program.platform,
                                  catalog,
                                  seconds_,
                                  files_.seed,
                                  fault_,
                                  Clock::now(),
                                  memfd_create("turn", MFD_CLOEXEC)};

    const FolderClaim claim(out_);
    std::deque<Candidate> candidates;
    const auto add = [&](int gpu, const RunOptions& own) {
      candidates.emplace_back(gpu, own, examination, baselines);
    };
    const auto count = [&] {
      return GpuCensus::take([&] { return program.platform.uuids(); }, supervision_);
    };
    std::optional<AllGpus> all;
    if (all_devices_) {
      for (const AllGpus::Gpu& gpu : all.emplace(files_, count, add).gpus())
        gpu.uuid.empty() ? candidates[gpu.number].refuse(gpu.why_absent)
                         : candidates[gpu.number].watch(gpu.uuid);
    } else {
      files_.labels.try_emplace(gpu_label, fmt::to_string(device_.value_or(0)));
      add(device_.value_or(0), files_);
      watch_or_refuse(candidates.front(), count());
    }
    const InterruptionTrap trap;
    const std::optional<int> signal = qualify_together(candidates, seconds_, supervision_.time_limit);
    const int exit_code = conclude(candidates, all);
    return signal ? 128 + *signal : exit_code;
  }

 private:
  static void watch_or_refuse(Candidate& candidate, const GpuCensus& census) {
    if (candidate.gpu() < std::ssize(census.uuids)) return candidate.watch(census.uuids[candidate.gpu()]);
    candidate.refuse(census.failure.value_or(
        fmt::format("there is no GPU {}: CUDA sees {}", candidate.gpu(), census.uuids.size())));
  }

  int conclude(std::deque<Candidate>& candidates, const std::optional<AllGpus>& all) const {
    analysis::Collection machine;
    for (Candidate& candidate : candidates) machine.reports.push_back(candidate.conclude());
    int exit_code = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const Report& report = machine.reports[i];
      const RunOptions& files = candidates[i].files();
      std::cerr << fmt::format("Report: {}\nCertificate: {}\n", display_text(files.report_file.string()),
                               display_text(files.page_file().string()));
      if (saved_baseline_) save(report);
      std::cout << (all_devices_ ? fmt::format("GPU {}\n", i) : "") << describe_health(report) << std::flush;
      exit_code = std::max(exit_code, exit_code_of(*report.health));
    }
    if (all) all->publish(machine);
    return exit_code;
  }

  /// A site's cards may rightly be slower than the built-in ones, as under a lower power limit.
  void save(const Report& report) const {
    const auto stands_in_the_way = [](const Health::Finding& finding) {
      return finding.kind == "planted" ||
             (!finding.is_warning() && finding.kind != "speed" && finding.kind != "baseline");
    };
    if (std::ranges::any_of(report.health->findings, stands_in_the_way)) {
      std::cerr << "Its figures are not saved, since they may not be a sound GPU's.\n";
      return;
    }
    save_card(report, *saved_baseline_);
    std::cerr << "Baseline: " << display_text(*saved_baseline_) << '\n';
  }

  double seconds_ = 60;
  std::optional<int> device_;
  bool all_devices_ = false;
  std::optional<std::string> baseline_, saved_baseline_;
  std::string out_ = "results";
  RunOptions files_{.suite = "qualify", .seed = 1};
  KernelFiles kernels_;
  Supervision supervision_;
  std::optional<load::HardwareFault> fault_;
};

}  // namespace

std::unique_ptr<Command> qualify_command() { return std::make_unique<Qualify>(); }

}  // namespace rowbench::suite
