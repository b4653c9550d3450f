#include "bench/analysis/gate/ab.hpp"

#include <fmt/format.h>

#include <iostream>
#include <random>
#include <utility>

#include "bench/cases/kernel_files/kernel_files.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/forwarded_flags.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/render/comparison.hpp"
#include "bench/util/files.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

std::string unused_folder() {
  std::string name = "ab-results";
  for (int number = 2; std::filesystem::exists(name); ++number) name = fmt::format("ab-results-{}", number);
  return name;
}

class Ab final : public Command {
 public:
  Help help() const override {
    return {"ab",
            "Run two builds in turn, and fail if the new one is slower, or wrong",
            {"ab main/rowbench build/rowbench --suite headline --impl tuned",
             "ab ./old ./new --primitive scan --threshold 2 --rounds 30 --strict",
             "ab ./old ./new --suite headline --policy gate-policy.json", "ab old/mine.cu mine.cu"}};
  }

  void declare(Flags& flags) override {
    flags.text({"OLD_PROGRAM", "PATH", "The rowbench program, or the kernel file, to compare with", true},
               launcher_.old_program);
    flags.text({"NEW_PROGRAM", "PATH", "The one under test", true}, launcher_.new_program);
    flags.number<int>({"--rounds", "N", fmt::format("The most pairs of runs (default: {})", rounds_)},
                      rounds_);
    flags.text({"--out", "DIR", "Where to keep the reports (default: a new folder, ab-results)"}, out_);
    flags.text(
        {"--kernel-name", "NAME", "What to call the kernel files, or which of their functions to take"},
        kernel_name_);
    policy_.declare(flags);
    declare_comparison_format(flags, output_);

    Flags& forwarded = forwarded_.onto(flags);
    declare_selection(forwarded, selection_);
    problems_.declare_problems(forwarded);
    declare_timing(forwarded, selection_);
    declare_session(forwarded, session_options_);
    forwarded.add({"--label", "KEY=VALUE", "Stored in every report"}, Flags::Count::many,
                  [](const std::string&) {});
  }

  int execute(const Program& program) override {
    if (rounds_ < gate::fewest_pairs)
      throw InputError(fmt::format("--rounds must be at least {}", gate::fewest_pairs));
    policy_.most_pairs = rounds_;
    policy_.gate_every_role = !selection_.implementations.empty();
    launcher_.arguments = forwarded_.arguments_except("--filter");
    launcher_.filter = selection_.filter;
    launcher_.folder = out_.empty() ? unused_folder() : out_;
    if (is_kernel_file(launcher_.old_program) || is_kernel_file(launcher_.new_program)) {
      use_files(program);
    } else if (!kernel_name_.empty() || !problems_.problem_paths.empty()) {
      throw InputError(
          fmt::format("{} goes with kernel files", kernel_name_.empty() ? "--problem" : "--kernel-name"));
    }
    launcher_.require_ready();

    const gate::Comparison comparison = gate::run_rounds(launcher_, policy_, std::random_device{}());
    std::cerr << "Reports: " << launcher_.folder.string() << '\n';
    std::cout << output_(comparison);
    write_atomically(launcher_.folder / "comparison.md", gate::as_markdown(comparison));
    write_atomically(launcher_.folder / "comparison.json", gate::as_json(comparison));
    return comparison.exit_code();
  }

 private:
  /// This program runs both, under the new one's name, so that their cases match.
  void use_files(const Program& program) {
    if (!is_kernel_file(launcher_.old_program) || !is_kernel_file(launcher_.new_program))
      throw InputError("ab compares two programs, or two kernel files, but not one of each");
    const KernelFiles newer{{launcher_.new_program}, kernel_name_, problems_.problem_paths, true};
    const double time_limit = session_options_.supervision.time_limit;
    const std::vector<std::string> names = newer.names_in(newer.added_to(program.catalog, {time_limit}));
    const KernelFiles older{
        {launcher_.old_program}, names.size() == 1 ? names.front() : "", problems_.problem_paths, true};
    const std::vector<std::string> old_names = older.names_in(older.added_to(program.catalog, {time_limit}));
    for (const std::string& name : names) {
      if (!contains(old_names, name))
        throw InputError(fmt::format("{} has no function {} to compare with", launcher_.old_program, name));
      launcher_.arguments.insert(launcher_.arguments.end(), {"--impl", name});
    }
    if (!older.name.empty())
      launcher_.arguments.insert(launcher_.arguments.end(), {"--kernel-name", older.name});
    launcher_.old_kernel = std::exchange(launcher_.old_program, program.path);
    launcher_.new_kernel = std::exchange(launcher_.new_program, program.path);
  }

  gate::Launcher launcher_;
  std::size_t rounds_ = gate::default_rounds;
  std::string out_, kernel_name_;
  KernelFiles problems_;
  gate::Policy policy_;
  ComparisonFormat output_ = gate::as_text;
  ForwardedFlags forwarded_;
  Selection selection_;
  SessionOptions session_options_;
};

}  // namespace

std::unique_ptr<Command> ab_command() { return std::make_unique<Ab>(); }

}  // namespace rowbench::suite
