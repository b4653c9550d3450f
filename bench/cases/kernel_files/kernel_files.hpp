// Implementations that come from the user's files.
#pragma once

#include <string>
#include <vector>

#include "bench/cases/selection.hpp"
#include "bench/run/workers/supervisor.hpp"
#include "bench/util/flags.hpp"

namespace rowbench::suite {

/// Whether its extension is one that `--kernel` takes.
bool is_kernel_file(const std::string& path);

struct KernelFiles {
  std::vector<std::string> paths;
  std::string name;  ///< Renames the one file's one implementation, or chooses among its several.
  std::vector<std::string> problem_paths;
  bool takes_problems = false;

  void declare(Flags& flags);
  /// For a command that takes them.
  void declare_problems(Flags& flags);
  /// Compiles the files, and adds what they offer. Loading each has the time limit. Throws InputError.
  Catalog added_to(Catalog catalog, const Supervision& loading = {}) const;
  /// The files' implementations, in what `added_to` returned.
  std::vector<std::string> names_in(const Catalog& catalog) const;
  /// What they are called, for all that can be known without loading them.
  std::vector<std::string> likely_names() const;
  /// Files are timed on the quick suite, unless the user names another.
  void choose_suite_to_time(Selection& selection) const;
};

}  // namespace rowbench::suite
