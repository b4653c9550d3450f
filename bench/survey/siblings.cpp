#include "bench/survey/siblings.hpp"

#include <unordered_map>
#include <utility>

#include "bench/survey/figures.hpp"
#include "bench/survey/origin.hpp"
#include "bench/timing/statistics.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::survey {
namespace {

/// One for each member, absent where it has none.
using Rates = std::vector<std::optional<double>>;

constexpr double deviations_of_an_outlier = 3.5;

std::vector<double> present(const Rates& rates) {
  std::vector<double> values;
  for (const std::optional<double>& rate : rates) {
    if (rate) values.push_back(*rate);
  }
  return values;
}

/// A member is left out of the figures that it is held against, or in a small fleet it would hide in them.
Standing standing_of(std::size_t member, Rates rates, double threshold_percent) {
  Standing standing{*std::exchange(rates[member], std::nullopt)};
  const std::vector<double> others = present(rates);
  if (others.empty()) return standing;
  standing.siblings = median(others);
  standing.slow =
      *standing.siblings - standing.rate > std::max(*standing.siblings * threshold_percent / 100,
                                                    deviations_of_an_outlier * robust_deviation(others));
  return standing;
}

Rates ceiling_rates(const std::vector<const Report*>& members, std::optional<double> Ceilings::*ceiling) {
  Rates rates(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i]->ceilings.*ceiling > 0.0) rates[i] = members[i]->ceilings.*ceiling;
  }
  return rates;
}

struct CaseRates {
  Measurement typical;
  Rates rates;
};

std::vector<CaseRates> case_rates(const std::vector<const Report*>& members) {
  std::vector<CaseRates> cases;
  std::unordered_map<std::string, std::size_t> index;
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (const Measurement& m : members[i]->benchmarks) {
      if (m.bytes_per_second <= 0 || (members[i]->device && ran_on_cpu(*members[i], m))) continue;
      const auto [entry, is_new] = index.try_emplace(m.name, cases.size());
      if (is_new) cases.push_back({m, Rates(members.size())});
      cases[entry->second].rates[i] = m.bytes_per_second;
    }
  }
  for (auto& [typical, rates] : cases) {
    typical.bytes_per_second = median(present(rates));
    typical.throttled = typical.noisy = false;  // These were of one member.
  }
  return cases;
}

/// The primitive's median case, scaled for each member by the median of that member's ratios to the model. So
/// one disturbed case does not count, and members that ran different cases can be compared.
Rates primitive_rates(const std::string& primitive, const std::vector<CaseRates>& cases) {
  std::vector<double> typical_rates;
  std::vector<std::vector<double>> ratios(cases.front().rates.size());
  for (const auto& [typical, rates] : cases) {
    if (typical.primitive != primitive) continue;
    typical_rates.push_back(typical.bytes_per_second);
    for (std::size_t i = 0; i < rates.size(); ++i) {
      if (rates[i]) ratios[i].push_back(*rates[i] / typical.bytes_per_second);
    }
  }
  const double scale = median(typical_rates);
  Rates rates(ratios.size());
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    if (!ratios[i].empty()) rates[i] = scale * median(ratios[i]);
  }
  return rates;
}

}  // namespace

Model compare_siblings(const std::string& name, const std::vector<const Report*>& members,
                       double threshold_percent) {
  Model model{name, members};
  const auto add_measure = [&](const std::string& measure_name, bool is_ceiling, const Rates& rates) {
    const std::vector<double> values = present(rates);
    if (values.empty()) return;
    Measure measure{measure_name, is_ceiling, median(values),
                    std::vector<std::optional<Standing>>(rates.size())};
    for (std::size_t i = 0; i < rates.size(); ++i) {
      if (rates[i]) measure.standings[i] = standing_of(i, rates, threshold_percent);
    }
    model.measures.push_back(std::move(measure));
  };
  add_measure("copy", true,
              ceiling_rates(members, members.front()->device ? &Ceilings::copy : &Ceilings::cpu_copy));
  add_measure("read", true, ceiling_rates(members, &Ceilings::read));

  const std::vector<CaseRates> cases = case_rates(members);
  std::vector<std::string> primitives;
  for (const CaseRates& each : cases) {
    model.cases.push_back(each.typical);
    if (!contains(primitives, each.typical.primitive)) primitives.push_back(each.typical.primitive);
  }
  for (const std::string& primitive : primitives)
    add_measure(primitive, false, primitive_rates(primitive, cases));
  return model;
}

}  // namespace rowbench::suite::survey
