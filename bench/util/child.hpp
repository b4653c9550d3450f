#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rowbench::suite {

/// Runs a command, with no shell, and writes all that it prints to `log`. It is stopped if this process dies.
/// Returns what a shell would: the exit code, 127 if it cannot start, or 128 and the signal.
int run_child(std::vector<std::string> command, const std::filesystem::path& log);

}  // namespace rowbench::suite
