#include "bench/cli/main.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <bit>
#include <iostream>
#include <sstream>

#include "bench/cli/command.hpp"
#include "bench/run/machine/description.hpp"
#include "bench/run/workers/supervisor.hpp"
#include "bench/util/files.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

constexpr int bad_usage = 2;

/// OpenMP's threads spin as they wait, and then one busy core makes a call of microseconds take milliseconds.
/// GCC's library reads its policy as it is loaded, so the program starts again, before any code of a user's.
[[gnu::constructor(101)]] void wait_passively(int, char** argv) {
  if (std::getenv("OMP_WAIT_POLICY") != nullptr || setenv("OMP_WAIT_POLICY", "passive", 0) != 0) return;
  execv(std::bit_cast<const char*>(getauxval(AT_EXECFN)), argv);
}

class Cli11Flags final : public Flags {
 public:
  explicit Cli11Flags(CLI::App& app) : app_(app) {}

  void add(const Option& option, Count count, Store store) override {
    const auto store_all = [store](const std::vector<std::string>& values) {
      for (const std::string& value : values) store(value);
    };
    CLI::Option* added =
        count == Count::one
            ? app_.add_option_function<std::string>(option.name, store, option.help)
            : app_.add_option_function<std::vector<std::string>>(option.name, store_all, option.help);
    added->type_name(option.value_name)->required(option.required);
    if (count == Count::comma_separated) added->delimiter(',');
  }

  void toggle(const std::string& name, const std::string& help, bool& target) override {
    app_.add_flag(name, target, help);
  }

 private:
  CLI::App& app_;
};

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  rowbench " + example;
  return text;
}

std::string version_text() {
  const BuildInfo build = describe_build();
  const std::string cuda = build.cub_version.empty() ? "no CUDA"
                                                     : fmt::format("CUB {}, architectures {}",
                                                                   build.cub_version, build.architectures);
  return fmt::format("rowbench {} (commit {}, {}, {})", build.version, build.commit, build.compiler, cuda);
}

int dispatch(int argc, char** argv, const Catalog& catalog, const Platform& platform) {
  CLI::App app("Checks row-batched GPU primitives, and times them against the memory's limit.", "rowbench");
  app.set_version_flag("--version", version_text(), "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);

  const std::array commands{qualify_command(), run_command(),    check_command(),
                            list_command(),    apply_command(),  compare_command(),
                            ab_command(),      report_command(), export_command()};
  std::vector<std::string> names, first_examples;
  for (const auto& command : commands) {
    const Command::Help help = command->help();
    Cli11Flags flags(*app.add_subcommand(help.name, help.summary)->footer(examples_text(help.examples)));
    command->declare(flags);
    names.push_back(help.name);
    first_examples.push_back(help.examples.front());
  }
  app.footer(examples_text(first_examples) +
             "\n\nExit codes: 0 all well; 1 a wrong result, a GPU error or a regression; 2 bad usage or "
             "input, or no "
             "usable GPU.");

  if (argc > 1 && argv[1][0] != '-' && !contains(names, argv[1]))
    throw unknown_name("command", argv[1], names);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream complaint;
    const int status = app.exit(error, std::cout, complaint);
    std::cerr << display_lines(complaint.str());
    return status == 0 ? 0 : bad_usage;
  }
  for (const auto& command : commands) {
    if (app.got_subcommand(command->help().name)) return command->execute({argv[0], catalog, platform});
  }
  std::cerr << app.help();
  return bad_usage;
}

}  // namespace

int run_program(int argc, char** argv, const Catalog& catalog) {
  return run_program(argc, argv, catalog, cuda_platform());
}

int run_program(int argc, char** argv, const Catalog& catalog, const Platform& platform) {
  keep_freed_memory();
  protect_input("/proc/self/exe");
  try {
    const int exit_code = dispatch(argc, argv, catalog, platform);
    if (!std::cout.flush()) throw InputError("cannot write to standard output");
    return exit_code;
  } catch (const Interrupted& interruption) {
    return 128 + interruption.signal;
  } catch (const std::exception& error) {
    std::cerr << "rowbench: " << display_lines(error.what()) << '\n';
    return bad_usage;
  }
}

}  // namespace rowbench::suite
