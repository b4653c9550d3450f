#pragma once

#include <optional>

#include "bench/gate/intervals.hpp"
#include "bench/gate/rules.hpp"
#include "bench/gate/subset.hpp"

namespace rowbench::suite::gate {

/// What to compare, and what fails the gate.
struct Policy {
  double threshold_percent = 5;
  double noise_percent = process_noise_percent;
  bool strict = false;  ///< An inconclusive case fails.
  bool allow_missing = false;
  bool across_devices = false;   ///< Compares percent of the ceiling, not time.
  bool gate_every_role = false;  ///< For when the user has named the implementations.
  Subset subset;
  /// If set, runs of the same index are pairs, and the caller may compare again after each, up to this many.
  std::optional<std::size_t> most_pairs;
  std::vector<Rule> rules;

  /// The flags that `compare` and `ab` share.
  void declare(Flags& flags);
};

}  // namespace rowbench::suite::gate
