#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/util/flags.hpp"

namespace rowbench::suite::gate {

/// A choice among the cases of reports, by name alone: they may come from a program with another catalog.
struct Subset {
  std::vector<std::string> primitives, variants, types, shapes, implementations;
  std::string filter;

  void declare(Flags& flags);

  /// The test of a name. Throws InputError for a bad filter, for a word that none of `names` has in its
  /// place, and if the choice leaves none of them.
  std::function<bool(const std::string&)> among(const std::vector<std::string>& names) const;
};

}  // namespace rowbench::suite::gate
