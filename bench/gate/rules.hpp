// The policy file of `compare` and `ab`. docs/ci.md gives its format.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rowbench::suite::gate {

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

}  // namespace rowbench::suite::gate
