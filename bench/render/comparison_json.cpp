#include "bench/render/comparison.hpp"
#include "bench/util/json_codec.hpp"

namespace rowbench::suite::gate {
namespace {

Json json_of(const SideResult& figure) {
  if (figure.runs == 0) return nullptr;
  return {{"value", figure.value},
          {"runs", figure.runs},
          {"extrapolated", figure.extrapolated},
          {"throttled", figure.throttled},
          {"marks", figure.favours}};
}

Json json_of(const ComparedCase& compared, const Comparison& comparison) {
  const std::optional<Interval>& interval = compared.interval;
  Json encoded{{"name", compared.name},
               {"verdict", name_of(compared.status)},
               {"gated", compared.gated},
               {"fails", comparison.fails(compared)},
               {"ratio", interval ? Json(interval->ratio) : Json()},
               {"low", interval ? Json(interval->low) : Json()},
               {"high", interval ? Json(interval->high) : Json()},
               {"base", json_of(compared.base)},
               {"new", json_of(compared.candidate)},
               {"reason", compared.reason},
               {"threshold_percent", compared.threshold_percent}};
  if (const std::optional<Rule>& rule = compared.acceptance)
    encoded["accepted"] = {{"percent", rule->percent}, {"reason", rule->reason}};
  if (compared.exclusion) encoded["excluded"] = {{"reason", compared.exclusion->reason}};
  return encoded;
}

}  // namespace

std::string as_json(const Comparison& comparison) {
  const Policy& policy = comparison.policy;
  Json changes = Json::array(), cases = Json::array();
  for (const ChangedFact& change : comparison.changes) {
    changes.push_back({{"what", change.name}, {"base", change.before}, {"new", change.after}});
  }
  for (const ComparedCase& compared : comparison.cases) cases.push_back(json_of(compared, comparison));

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
  return text_of(document, 2) + '\n';
}

}  // namespace rowbench::suite::gate
