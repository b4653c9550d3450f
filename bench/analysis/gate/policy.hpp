#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/analysis/gate/intervals.hpp"
#include "bench/analysis/gate/subset.hpp"

namespace rowbench::suite::gate {

/// One of a policy file. docs/ci.md gives the format.
struct Rule {
  enum class Kind { threshold, accept, exclude };

  std::size_t number = 0;  ///< Its place in the file, from 1.
  std::string pattern;     ///< A shell wildcard pattern for the whole name, whose `*` also matches a slash.
  Kind kind = Kind::threshold;
  double percent = 0;  ///< The threshold, or the largest slowdown accepted.
  std::string reason;

  bool matches(const std::string& name) const;
};

/// Throws InputError, naming the file and the cause.
std::vector<Rule> read_rules(const std::string& file);

/// The first rule of that kind that matches.
std::optional<Rule> rule_for(const std::string& name, Rule::Kind kind, const std::vector<Rule>& rules);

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
