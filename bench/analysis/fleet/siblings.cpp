#include "bench/analysis/fleet/siblings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "bench/report/origin.hpp"
#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::analysis {
namespace {

/// One for each member, absent where it has none.
using Rates = std::vector<std::optional<double>>;
using Standings = std::vector<std::optional<Standing>>;

constexpr double deviations_of_an_outlier = 3.5;
constexpr std::size_t most_siblings = 32;  // Comparing every pair of a large fleet would take minutes.

std::vector<double> present(const Rates& rates) {
  std::vector<double> values;
  for (const std::optional<double>& rate : rates) {
    if (rate) values.push_back(*rate);
  }
  return values;
}

/// A member is left out of the figures that it is held against, or in a small fleet it would hide in them.
Standing standing_among(double rate, const std::vector<double>& others, double threshold_percent) {
  if (others.empty()) return {rate};
  const double centre = median(others);
  return {rate, centre,
          centre - rate > std::max(centre * threshold_percent / 100,
                                   deviations_of_an_outlier * robust_deviation(others))};
}

Standings ceiling_standings(const std::vector<const Report*>& members,
                            std::optional<double> Ceilings::*ceiling, double threshold_percent) {
  Rates rates(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i]->ceilings.*ceiling > 0.0) rates[i] = members[i]->ceilings.*ceiling;
  }
  Standings standings(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    Rates others = rates;
    const std::optional<double> own = std::exchange(others[i], std::nullopt);
    if (own) standings[i] = standing_among(*own, present(others), threshold_percent);
  }
  return standings;
}

struct CaseRates {
  Measurement typical;
  Rates rates;
  bool is_under_test;
};

std::vector<CaseRates> case_rates(const std::vector<const Report*>& members) {
  std::vector<CaseRates> cases;
  std::unordered_map<std::string, std::size_t> index;
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const Measurement& m : members[i]->benchmarks) {
      if (m.bytes_per_second <= 0 || (members[i]->device && m.ran_on_cpu())) continue;
      const auto [entry, is_new] = index.try_emplace(m.name, cases.size());
      if (is_new) cases.push_back({m, Rates(members.size()), members[i]->is_under_test(m.impl)});
      cases[entry->second].rates[i] = m.bytes_per_second;
    }
  }
  for (CaseRates& each : cases) {
    each.typical.bytes_per_second = median(present(each.rates));
    each.typical.throttled = each.typical.noisy = false;  // These were of one member.
  }
  return cases;
}

/// Every member, in an order of which any leading part is spread over the whole fleet and not over one rack.
std::vector<std::size_t> scattered_order(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto place = [](std::size_t i) { return std::fmod(static_cast<double>(i) * std::numbers::phi, 1); };
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return place(a) < place(b); });
  return order;
}

/// A member's rate is that of its median case. A sibling's is that, times the median of its ratios to the
/// member on the cases that both ran. So one disturbed case does not count, nor one that only either ran.
std::optional<Standing> case_standing(std::size_t member, const std::vector<const Rates*>& cases,
                                      const std::vector<std::size_t>& siblings, double threshold_percent) {
  std::vector<double> own, others, ratios;
  std::vector<const Rates*> own_cases;
  for (const Rates* rates : cases) {
    if (const std::optional<double>& rate = (*rates)[member])
      own.push_back(*rate), own_cases.push_back(rates);
  }
  if (own.empty()) return std::nullopt;
  const double rate = median(own);
  for (const std::size_t sibling : siblings) {
    if (others.size() == most_siblings) break;
    if (sibling == member) continue;
    ratios.clear();
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (const std::optional<double>& theirs = (*own_cases[i])[sibling]) ratios.push_back(*theirs / own[i]);
    }
    if (!ratios.empty()) others.push_back(rate * median(ratios));
  }
  return standing_among(rate, others, threshold_percent);
}

Standings case_standings(const std::vector<const Rates*>& cases, double threshold_percent) {
  const std::vector<std::size_t> siblings = scattered_order(cases.front()->size());
  Standings standings(siblings.size());
  for (std::size_t i = 0; i < standings.size(); ++i)
    standings[i] = case_standing(i, cases, siblings, threshold_percent);
  return standings;
}

void add_measure(Model& model, Measure measure) {
  std::vector<double> rates;
  for (const std::optional<Standing>& standing : measure.standings) {
    if (standing) rates.push_back(standing->rate);
  }
  if (rates.empty()) return;
  measure.median = median(rates);
  model.measures.push_back(std::move(measure));
}

/// Each implementation under test has a measure of its own, or the more numerous peers would outvote it.
void add_primitive(Model& model, const std::string& primitive, const std::vector<CaseRates>& cases,
                   double threshold_percent) {
  std::vector<const Rates*> all;
  std::map<std::string, std::vector<const Rates*>> under_test;
  for (const CaseRates& each : cases) {
    if (each.typical.primitive != primitive) continue;
    all.push_back(&each.rates);
    if (each.is_under_test) under_test[each.typical.impl].push_back(&each.rates);
  }
  add_measure(model, {.name = primitive, .standings = case_standings(all, threshold_percent)});
  for (const auto& [impl, own] : under_test) {
    if (own.size() == all.size()) continue;
    add_measure(model, {.name = fmt::format("{} {}", impl, primitive),
                        .standings = case_standings(own, threshold_percent),
                        .primitive = primitive});
  }
}

}  // namespace

bool Model::shares_a_case(std::size_t member) const {
  return std::any_of(measures.begin(), measures.end(), [&](const Measure& measure) {
    const std::optional<Standing>& standing = measure.standings[member];
    return !measure.is_ceiling && standing && standing->siblings;
  });
}

Model compare_siblings(const std::string& name, const std::vector<const Report*>& members,
                       double threshold_percent) {
  Model model{name, members};
  const auto copy = members.front()->device ? &Ceilings::copy : &Ceilings::cpu_copy;
  for (const auto& [kind, ceiling] : {std::pair{"copy", copy}, {"read", &Ceilings::read}}) {
    add_measure(model, {kind, true, 0, ceiling_standings(members, ceiling, threshold_percent)});
  }

  const std::vector<CaseRates> cases = case_rates(members);
  std::vector<std::string> primitives;
  for (const CaseRates& each : cases) {
    model.cases.push_back(each.typical);
    if (!contains(primitives, each.typical.primitive)) primitives.push_back(each.typical.primitive);
  }
  for (const std::string& primitive : primitives) add_primitive(model, primitive, cases, threshold_percent);
  return model;
}

}  // namespace rowbench::suite::analysis
