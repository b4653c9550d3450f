#include <iostream>

#include "bench/cases/kernel_files/kernel_files.hpp"
#include "bench/cli/command.hpp"
#include "bench/cli/shared_flags.hpp"

namespace rowbench::suite {
namespace {

class List final : public Command {
 public:
  Help help() const override {
    return {
        "list",
        "Print the names of the selected cases, one a line",
        {"list --suite headline --impl tuned", "list --suite full --primitive transform_reduce --type bf16"}};
  }

  void declare(Flags& flags) override {
    declare_selection(flags, selection_);
    kernels_.declare(flags);
    kernels_.declare_problems(flags);
    flags.toggle("--check", "List the cases of 'check', as on an H100, instead of those of 'run'",
                 for_check_);
  }

  int execute(const Program& program) override {
    const Purpose purpose = for_check_ ? Purpose::checking : Purpose::timing;
    if (!for_check_) kernels_.choose_suite_to_time(selection_);
    const Catalog catalog = kernels_.added_to(program.catalog);
    for (const Case& subject : select_cases(catalog, selection_, purpose))
      std::cout << subject.name() << '\n';
    return 0;
  }

 private:
  Selection selection_;
  KernelFiles kernels_;
  bool for_check_ = false;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<List>(); }

}  // namespace rowbench::suite
