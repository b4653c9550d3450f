#include "bench/analysis/fleet/siblings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <set>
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
using Places = std::vector<std::optional<Place>>;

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
Place place_among(double rate, std::vector<double> others, double threshold_percent) {
  if (others.empty()) return {rate};
  // Slow siblings must excuse nobody, by their speed or by their scatter.
  const double threshold = threshold_percent / 100,
               far_behind = std::min(rate, median(others)) * (1 - 2 * threshold);
  std::erase_if(others, [&](double other) { return other < far_behind; });
  const double centre = median(others),
               scatter = deviations_of_an_outlier * robust_deviation(others) / centre;
  return {rate, centre, 1 - rate / centre > std::clamp(scatter, threshold, 2 * threshold)};
}

/// The latest of a device's measurements of one thing; of two in one second, the lower.
struct Latest {
  std::optional<double> rate;
  std::optional<Instant> instant;

  void note(std::optional<double> later, std::optional<Instant> when) {
    if (!(later > 0.0)) return;
    rate = when && when == instant ? std::min(rate, later) : later;
    instant = when;
  }
};

Places ceiling_places(const Model& model, std::optional<double> Ceilings::*ceiling,
                      double threshold_percent) {
  Rates rates;
  for (const std::vector<const Report*>& runs : model.runs) {
    Latest latest;
    for (const Report* run : runs) latest.note(run->ceilings.*ceiling, instant_of(*run));
    rates.push_back(latest.rate);
  }
  Places places(rates.size());
  for (std::size_t i = 0; i < rates.size(); ++i) {
    Rates others = rates;
    const std::optional<double> own = std::exchange(others[i], std::nullopt);
    if (own) places[i] = place_among(*own, present(others), threshold_percent);
  }
  return places;
}

struct CaseRates {
  Measurement typical;
  Rates rates;
  bool is_under_test;
  std::map<std::string, std::set<std::size_t>> members_by_suite;  ///< Those that ran it in each.
};

std::vector<CaseRates> case_rates(const Model& model) {
  std::vector<CaseRates> cases;
  std::unordered_map<std::string, std::size_t> index;
  for (std::size_t i = 0; i < model.runs.size(); ++i) {
    std::unordered_map<std::size_t, Latest> latest;
    for (const Report* run : model.runs[i]) {
      const std::optional<Instant> instant = instant_of(*run);
      const std::string suite = suite_of(*run);
      for (const Measurement& m : run->benchmarks) {
        if (m.bytes_per_second <= 0 || (run->device && m.ran_on_cpu())) continue;
        const auto [entry, is_new] = index.try_emplace(m.name, cases.size());
        if (is_new) cases.push_back({m, Rates(model.runs.size()), run->is_under_test(m.impl)});
        latest[entry->second].note(m.bytes_per_second, instant);
        cases[entry->second].members_by_suite[suite].insert(i);
      }
    }
    for (const auto& [each, own] : latest) cases[each].rates[i] = own.rate;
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
  const auto key = [](std::size_t i) { return std::fmod(static_cast<double>(i) * std::numbers::phi, 1); };
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
  return order;
}

/// A member's rate is that of its median case. A sibling's is that, times the median of its ratios to the
/// member on the cases that both ran. So one disturbed case does not count, nor one that only either ran.
Place case_place(std::size_t member, const std::vector<const Rates*>& cases,
                 const std::vector<std::size_t>& siblings, double threshold_percent) {
  std::vector<double> own, others, ratios;
  own.reserve(cases.size());
  for (const Rates* rates : cases) own.push_back(*(*rates)[member]);
  const double rate = median(own);
  for (const std::size_t sibling : siblings) {
    if (others.size() == most_siblings) break;
    if (sibling == member) continue;
    ratios.clear();
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (const std::optional<double>& theirs = (*cases[i])[sibling]) ratios.push_back(*theirs / own[i]);
    }
    if (!ratios.empty()) others.push_back(rate * median(ratios));
  }
  return place_among(rate, others, threshold_percent);
}

/// A member's is its worst in any suite, or the many cases of one would outvote the slow ones of another.
Places case_places(const std::vector<const CaseRates*>& cases, double threshold_percent) {
  const std::vector<std::size_t> siblings = scattered_order(cases.front()->rates.size());
  const auto rank = [](const Place& place) {
    return std::tuple(!place.slow, !place.siblings, place.ratio());
  };
  Places places(siblings.size());
  for (std::size_t member = 0; member < places.size(); ++member) {
    std::map<std::string_view, std::vector<const Rates*>> suites;
    for (const CaseRates* each : cases) {
      for (const auto& [suite, members] : each->members_by_suite) {
        if (members.contains(member)) suites[suite].push_back(&each->rates);
      }
    }
    for (const auto& [suite, own] : suites) {
      const Place place = case_place(member, own, siblings, threshold_percent);
      if (!places[member] || rank(place) < rank(*places[member])) places[member] = place;
    }
  }
  return places;
}

void add_measure(Model& model, Measure measure) {
  std::vector<double> rates;
  for (const std::optional<Place>& place : measure.places) {
    if (place) rates.push_back(place->rate);
  }
  if (rates.empty()) return;
  measure.median = median(rates);
  model.measures.push_back(std::move(measure));
}

/// Each implementation under test has a measure of its own, or the more numerous peers would outvote it.
void add_primitive(Model& model, const std::string& primitive, const std::vector<CaseRates>& cases,
                   double threshold_percent) {
  std::vector<const CaseRates*> all;
  std::map<std::string, std::vector<const CaseRates*>> under_test;
  for (const CaseRates& each : cases) {
    if (each.typical.primitive != primitive) continue;
    all.push_back(&each);
    if (each.is_under_test) under_test[each.typical.impl].push_back(&each);
  }
  add_measure(model, {.name = primitive, .places = case_places(all, threshold_percent)});
  for (const auto& [impl, own] : under_test) {
    if (own.size() == all.size()) continue;
    add_measure(model, {.name = fmt::format("{} {}", impl, primitive),
                        .places = case_places(own, threshold_percent),
                        .primitive = primitive});
  }
}

}  // namespace

bool Model::shares_a_case(std::size_t member) const {
  return std::any_of(measures.begin(), measures.end(), [&](const Measure& measure) {
    const std::optional<Place>& place = measure.places[member];
    return !measure.is_ceiling && place && place->siblings;
  });
}

Model compare_siblings(const std::string& name, const std::vector<std::vector<const Report*>>& runs,
                       double threshold_percent) {
  Model model{.name = name, .runs = runs};
  for (const std::vector<const Report*>& own : runs) model.members.push_back(own.back());
  const auto copy = model.members.front()->device ? &Ceilings::copy : &Ceilings::cpu_copy;
  for (const auto& [kind, ceiling] : {std::pair{"copy", copy}, {"read", &Ceilings::read}}) {
    add_measure(model, {kind, true, 0, ceiling_places(model, ceiling, threshold_percent)});
  }

  const std::vector<CaseRates> cases = case_rates(model);
  std::vector<std::string> primitives;
  for (const CaseRates& each : cases) {
    model.cases.push_back(each.typical);
    if (!contains(primitives, each.typical.primitive)) primitives.push_back(each.typical.primitive);
  }
  for (const std::string& primitive : primitives) add_primitive(model, primitive, cases, threshold_percent);
  return model;
}

}  // namespace rowbench::suite::analysis
