#include <nlohmann/json.hpp>

#include "bench/gate/output.hpp"
#include "bench/gate/wording.hpp"

namespace rowbench::suite::gate {
namespace {

using Json = nlohmann::ordered_json;

Json encode(const Figure& figure) {
  if (figure.runs == 0) return nullptr;
  return {{"value", figure.value},
          {"runs", figure.runs},
          {"extrapolated", figure.extrapolated},
          {"throttled", figure.throttled}};
}

Json encode(const Finding& finding, const Comparison& comparison) {
  const std::optional<Interval>& interval = finding.interval;
  Json encoded{{"name", finding.name},
               {"verdict", name_of(finding.verdict)},
               {"gated", finding.gated},
               {"fails", comparison.fails(finding)},
               {"ratio", interval ? Json(interval->ratio) : Json()},
               {"low", interval ? Json(interval->low) : Json()},
               {"high", interval ? Json(interval->high) : Json()},
               {"base", encode(finding.base)},
               {"new", encode(finding.candidate)},
               {"reason", finding.reason},
               {"threshold_percent", finding.threshold_percent}};
  if (const std::optional<Rule>& rule = finding.acceptance)
    encoded["accepted"] = {{"percent", rule->percent}, {"reason", rule->reason}};
  if (finding.exclusion) encoded["excluded"] = {{"reason", finding.exclusion->reason}};
  return encoded;
}

}  // namespace

std::string as_json(const Comparison& comparison) {
  const Policy& policy = comparison.policy;
  Json changes = Json::array(), cases = Json::array();
  for (const Change& change : comparison.changes) {
    changes.push_back({{"what", change.what}, {"base", change.base}, {"new", change.candidate}});
  }
  for (const Finding& finding : comparison.findings) cases.push_back(encode(finding, comparison));

  Json document{
      {"verdict", comparison.passes() ? "pass" : "fail"},
      {"outcome", comparison.outcome()},
      {"summary", verdict_line(comparison)},
      {"unit", policy.across_devices ? "percent_of_ceiling" : "ns"},
      {"threshold_percent", policy.threshold_percent},
      {"noise_percent", policy.noise_percent},
      {"confidence", 1 - family_miss_rate},
      {"paired", policy.most_pairs.has_value()},
      {"base", {{"runs", comparison.base_runs}, {"incomplete", comparison.incomplete_base}}},
      {"new", {{"runs", comparison.candidate_runs}, {"incomplete", comparison.incomplete_candidate}}}};
  if (const std::optional<double> ratio = comparison.worst_undecided_ratio())
    document["missed_slowdown_percent"] = 100 * (*ratio - 1);
  document["changes"] = std::move(changes);
  document["cases"] = std::move(cases);
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace rowbench::suite::gate
