#include "bench/analysis/gate/policy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <array>

#include "bench/analysis/gate/namesakes.hpp"
#include "bench/report/report_files.hpp"
#include "bench/util/files.hpp"
#include "bench/util/json_node.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::gate {
namespace {

/// In the order of Rule::Kind.
constexpr std::array kind_keys{"threshold_percent", "accept_percent", "exclude"};

/// A misspelt key would silently change what is gated.
void require_keys_among(const std::vector<std::string>& known, const JsonNode& object) {
  for (const std::string& key : object.keys()) {
    object.at(key).require(contains(known, key),
                           fmt::format("left out: the keys here are {}", fmt::join(known, ", ")));
  }
}

std::string words_at(const JsonNode& node) {
  auto text = node.as<std::string>();
  node.require(text.find_first_not_of(" \t\r\n") != std::string::npos, "more than blanks");
  return text;
}

Rule rule_from(const JsonNode& node, std::size_t number) {
  require_keys_among({"match", kind_keys[0], kind_keys[1], kind_keys[2], "reason"}, node);
  Rule rule{.number = number, .pattern = words_at(node.at("match"))};
  int kinds = 0;
  for (std::size_t kind = 0; kind < kind_keys.size(); ++kind) {
    const std::optional<JsonNode> value = node.find(kind_keys[kind]);
    if (!value) continue;
    ++kinds;
    rule.kind = static_cast<Rule::Kind>(kind);
    if (rule.kind == Rule::Kind::exclude) {
      value->require(value->as<bool>(), "true");
    } else {
      rule.percent = value->as<double>();
      value->require(rule.percent >= 0, "at least 0");
    }
  }
  node.require(kinds == 1, fmt::format("a rule with just one of {}", fmt::join(kind_keys, ", ")));
  if (rule.kind != Rule::Kind::threshold || node.find("reason")) rule.reason = words_at(node.at("reason"));
  return rule;
}

}  // namespace

bool Rule::matches(const std::string& name) const {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
         fnmatch(pattern.c_str(), benchmark_name(name).c_str(), 0) == 0;
}

std::vector<Rule> read_rules(const std::string& file) {
  std::vector<Rule> rules;
  parse_report_file(file, [&](std::string_view text) {
    const JsonNode document = JsonNode::parse(text);
    for (const JsonNode& node : document.at("rules").items())
      rules.push_back(rule_from(node, rules.size() + 1));
    require_keys_among({"rules"}, document);
  });
  return rules;
}

std::optional<Rule> rule_for(const std::string& name, Rule::Kind kind, const std::vector<Rule>& rules) {
  for (const Rule& rule : rules) {
    if (rule.kind == kind && rule.matches(name)) return rule;
  }
  return std::nullopt;
}

void Policy::declare(Flags& flags) {
  flags.number<double>(
      {"--threshold", "PERCENT",
       fmt::format("A case fails if it is surely slower by more (default: {})", threshold_percent)},
      threshold_percent);
  flags.number<double>(
      {"--noise", "PERCENT",
       fmt::format("The least noise to assume between processes (default: {})", noise_percent)},
      noise_percent);
  flags.add({"--policy", "FILE", "Thresholds, exclusions and accepted slowdowns, by pattern"},
            Flags::Count::one, [this](const std::string& file) {
              protect_input(file);
              rules = read_rules(file);
            });
  flags.toggle("--strict", "An inconclusive case fails too", strict);
  flags.toggle("--allow-missing", "A case that the new side lacks or skipped does not fail", allow_missing);
}

}  // namespace rowbench::suite::gate
