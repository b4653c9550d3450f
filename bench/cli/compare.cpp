#include <iostream>

#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"
#include "bench/report/report_files.hpp"

namespace rowbench::suite {
namespace {

class Compare final : public Command {
 public:
  Help help() const override {
    return {"compare",
            "Fail if NEW is slower than BASE, or wrong",
            {"compare main/report.json branch/report.json",
             "compare main-runs branch-runs --threshold 3 --format markdown",
             "compare a100 h100 --across-devices --primitive scan"}};
  }

  void declare(Flags& flags) override {
    flags.text(
        {"BASE", "PATH", "A report or Google Benchmark file, or a folder with one for each process", true},
        base_);
    flags.text({"NEW", "PATH", "The same, for the build under test", true}, candidate_);
    policy_.declare(flags);
    flags.toggle("--across-devices", "Compare percent of the ceiling, on any GPU models",
                 policy_.across_devices);
    declare_comparison_format(flags, output_);
    policy_.subset.declare(flags);
  }

  int execute(const Program&) override {
    policy_.gate_every_role = !policy_.subset.implementations.empty();
    const gate::Side base = read_reports(base_), candidate = read_reports(candidate_);
    const gate::Comparison comparison = gate::compare(base, candidate, policy_);
    std::cout << output_(comparison);
    return comparison.exit_code();
  }

 private:
  std::string base_, candidate_;
  gate::Policy policy_;
  ComparisonFormat output_ = gate::as_text;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace rowbench::suite
