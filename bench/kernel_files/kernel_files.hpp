// Implementations that come from the user's files.
#pragma once

#include <string>
#include <vector>

#include "bench/flags/flags.hpp"
#include "conformance/select/selection.hpp"

namespace rowbench::suite {

/// Whether its extension is one that `--kernel` takes.
bool is_kernel_file(const std::string& path);

struct KernelFiles {
  std::vector<std::string> paths;
  std::string name;  ///< For the one file, in place of its stem.

  void declare(Flags& flags);
  /// The implementations' names.
  std::vector<std::string> names() const;
  /// Compiles the files, and adds what they offer. Throws InputError.
  Catalog added_to(Catalog catalog) const;
  /// Files are timed on the quick suite, unless the user names another.
  void choose_suite_to_time(Selection& selection) const;
};

}  // namespace rowbench::suite
