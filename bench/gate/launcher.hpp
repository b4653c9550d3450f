#pragma once

#include "bench/gate/rounds.hpp"

namespace rowbench::suite::gate {

/// Carries out launches as `PROGRAM run`, and keeps each one's report and log in `folder/old/ROUND` or
/// `folder/new/ROUND`.
struct Launcher {
  std::string old_program, new_program;
  std::vector<std::string> arguments;  ///< For `run`, all but `--filter` and `--out`.
  std::string filter;
  std::filesystem::path folder;
  std::string old_kernel, new_kernel;  ///< Optional: each program's `--kernel`.

  /// Finds what it can of a mistake before any GPU time is spent. Throws InputError.
  void require_ready() const;

  /// Throws InputError, with the end of the log, if the program leaves no report that can be judged. A new
  /// program that ends worse than its report says gets a failure of the whole run.
  Run operator()(const Launch& launch) const;
};

/// A regular expression that matches just these names; absent if it would be too long to use.
std::optional<std::string> filter_for(const std::vector<std::string>& names);

}  // namespace rowbench::suite::gate
