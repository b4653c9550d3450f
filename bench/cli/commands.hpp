// The subcommands, in the order of the help text. Each is defined in a file of its name.
#pragma once

#include "bench/cli/command.hpp"

namespace rowbench::suite {

std::unique_ptr<Command> qualify_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> apply_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> ab_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> export_command();

inline std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(qualify_command());
  commands.push_back(run_command());
  commands.push_back(check_command());
  commands.push_back(list_command());
  commands.push_back(apply_command());
  commands.push_back(compare_command());
  commands.push_back(ab_command());
  commands.push_back(report_command());
  commands.push_back(export_command());
  return commands;
}

}  // namespace rowbench::suite
