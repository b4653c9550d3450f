#pragma once

#include <memory>
#include <string>

#include "bench/qualify/platform.hpp"
#include "bench/util/flags.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

struct Program {
  std::string path;  ///< As the user typed it.
  const Catalog& catalog;
  const Platform& platform = cuda_platform();
};

/// One subcommand, which owns the values of its flags.
class Command {
 public:
  struct Help {
    std::string name, summary;
    std::vector<std::string> examples;
  };

  virtual ~Command() = default;
  virtual Help help() const = 0;
  virtual void declare(Flags& flags) = 0;
  /// Returns the exit code, or throws InputError.
  virtual int execute(const Program& program) = 0;
};

// Each is defined in a file of its name.
std::unique_ptr<Command> qualify_command(), run_command(), check_command(), list_command(), apply_command(),
    compare_command(), ab_command(), report_command(), export_command();

}  // namespace rowbench::suite
