// A series is rid of its outliers, and then cut into the flat and sloping stretches that fit it best, where
// each cut and each slope must earn its place. A jump at a cut is a step, and what is left of the fit drifts.
#include "bench/analysis/history/changes.hpp"

#include <array>
#include <limits>
#include <utility>

namespace rowbench::suite::analysis {
namespace {

/// In variances, and so six standard errors: a page tests every place of hundreds of cases.
constexpr double price = 36;

Values logs_of(Values values) {
  for (double& value : values) value = std::log(value);
  return values;
}

/// The size of a change in the logarithm, as a percentage of the earlier value.
double percent_of(double rise) { return 100 * std::abs(std::expm1(rise)); }

/// Puts the median of the five values around it in place of each that is far from that. So one or two
/// outliers go, and edges stay. At an end it takes two that agree to stay.
Values without_outliers(const Values& logs, double limit) {
  const std::size_t size = logs.size();
  Values kept = logs;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t middle = std::clamp<std::size_t>(i, 2, size - 3), end = i < middle ? 0 : size - 2;
    double usual = median({&logs[middle - 2], &logs[middle + 2] + 1});
    if (i != middle) usual = median({usual, logs[end], logs[end + 1]});
    if (std::abs(logs[i] - usual) > limit) kept[i] = usual;
  }
  return kept;
}

/// The least-squares fit of some consecutive values, and the cost of all up to its end.
struct Stretch {
  std::size_t begin = 0;
  double mean = 0, slope = 0, cost = std::numeric_limits<double>::infinity();
};

/// The fitted value at each place, and the places at which a stretch begins, but for the first.
struct Fit {
  Values levels;
  std::vector<std::size_t> cuts;
};

Fit best_fit(const Values& values, double noise) {
  const std::size_t size = values.size();
  std::vector<Stretch> best_before(size + 1);
  best_before[0].cost = 0;
  for (std::size_t end = 1; end <= size; ++end) {
    double sum = 0, squares = 0, moment = 0;  // Of each value times its distance from `begin`.
    for (std::size_t begin = end; begin-- > 0;) {
      const double value = values[begin] - values[0], n = static_cast<double>(end - begin);
      moment += sum, sum += value, squares += value * value;
      if (end - begin < (begin == 0 || end == size ? shortest_level - 1 : shortest_level)) continue;
      const double covariance = moment - sum * (n - 1) / 2, slope = covariance * 12 / (n * (n * n - 1));
      const double gain = slope * covariance / (noise * noise) - price;
      const bool slopes = gain > 0 && end - begin >= 2 * shortest_level;
      const double cost =
          best_before[begin].cost + price + (squares - sum * sum / n) / (noise * noise) - (slopes ? gain : 0);
      if (cost < best_before[end].cost)
        best_before[end] = {begin, values[0] + sum / n, slopes ? slope : 0, cost};
    }
  }
  Fit fit{Values(size)};
  for (std::size_t end = size; end > 0; end = best_before[end].begin) {
    const Stretch& stretch = best_before[end];
    for (std::size_t i = stretch.begin; i < end; ++i)
      fit.levels[i] = stretch.mean + stretch.slope * (static_cast<double>(i) -
                                                      static_cast<double>(stretch.begin + end - 1) / 2);
    if (stretch.begin > 0) fit.cuts.insert(fit.cuts.begin(), stretch.begin);
  }
  return fit;
}

/// Its range holds each place from `first` to `last` that is at least a thousandth as likely as the best. A
/// value far from both levels is as unlikely on either, and so does not tell which side it is on.
Step step_at(std::size_t cut, const Values& logs, const Values& levels, double noise, std::size_t first,
             std::size_t last) {
  constexpr double cost_of_an_outlier = 10, cost_of_a_thousandth = 7;
  const double before = levels[cut - 1], after = levels[cut],
               deviation = std::max(noise, std::abs(after - before) / 32);
  const auto cost = [&](std::size_t i, double level) {
    return std::min(std::pow((logs[i] - level) / deviation, 2) / 2, cost_of_an_outlier);
  };
  Values costs{0};  // Negative log likelihoods, against that of `first`.
  for (std::size_t i = first; i < last; ++i)
    costs.push_back(costs.back() + cost(i, i < cut ? levels[i] : before) -
                    cost(i, i < cut ? after : levels[i]));
  const auto best = std::ranges::min_element(costs);
  const auto is_likely = [&](double other) { return other <= *best + cost_of_a_thousandth; };
  return {{std::exp(before), std::exp(after)},
          first + (best - costs.begin()),
          first + (std::ranges::find_if(costs, is_likely) - costs.begin()),
          last - (std::find_if(costs.rbegin(), costs.rend(), is_likely) - costs.rbegin())};
}

/// Each move of the levels from `begin` to `end` that reaches the threshold, up to where it turns.
void add_drifts(const Values& levels, std::size_t begin, std::size_t end, double threshold_percent,
                std::vector<Drift>& drifts) {
  const std::size_t earlier = drifts.size();
  std::array<std::size_t, 2> extremes{begin, begin};  // The lowest and the highest since the last drift.
  for (std::size_t i = begin + 1; i < end; ++i) {
    if (levels[i] <= levels[extremes[0]]) extremes[0] = i;
    if (levels[i] >= levels[extremes[1]]) extremes[1] = i;
    const double level = std::exp(levels[i]);
    if (drifts.size() > earlier &&
        (drifts.back().ratio() < 1 ? level < drifts.back().after : level > drifts.back().after)) {
      drifts.back().after = level, drifts.back().last = i;
      extremes = {i, i};
    }
    const auto [first, last] = std::minmax({extremes[0], extremes[1]});
    if (first == last || percent_of(levels[last] - levels[first]) < threshold_percent) continue;
    if (drifts.size() > earlier && (drifts.back().ratio() < 1) == (levels[last] < levels[first])) continue;
    drifts.push_back({{std::exp(levels[first]), std::exp(levels[last])}, first, last});
    extremes = {last, last};
  }
}

}  // namespace

Noise noise_of(const Values& rates) {
  Values differences = differences_of(logs_of(rates));
  if (differences.size() < 3) return {};
  const double usual = median(differences);
  differences.erase(std::ranges::max_element(differences, {}, [&](double d) { return std::abs(d - usual); }));
  return Noise::of_differences(differences);
}

Changes find_changes(const Values& rates, double threshold_percent, Noise pooled) {
  if (rates.size() <= shortest_level) return {};
  constexpr double least_noise = 0.001;
  const Noise own = noise_of(rates);
  const double doubt = 1 + 4 / static_cast<double>(std::max({own.degrees, pooled.degrees, std::size_t{1}}));
  const double noise = std::max({doubt * own.deviation(), doubt * pooled.deviation(), least_noise});
  const Values logs = logs_of(rates);
  Changes changes;
  double latest_level = median({logs.begin(), logs.end() - 1});
  if (logs.size() >= 2 * shortest_level) {
    const Fit fit = best_fit(without_outliers(logs, std::max(4 * noise, threshold_percent / 100)), noise);
    std::size_t begin = 0;
    for (std::size_t i = 0; i < fit.cuts.size(); ++i) {
      const std::size_t cut = fit.cuts[i], next = i + 1 < fit.cuts.size() ? fit.cuts[i + 1] : logs.size();
      if (percent_of(fit.levels[cut] - fit.levels[cut - 1]) < threshold_percent) continue;
      changes.steps.push_back(
          step_at(cut, logs, fit.levels, noise, i > 0 ? fit.cuts[i - 1] + 1 : 1, next - 1));
      add_drifts(fit.levels, std::exchange(begin, cut), cut, threshold_percent, changes.drifts);
    }
    add_drifts(fit.levels, begin, logs.size(), threshold_percent, changes.drifts);
    latest_level = fit.levels.back();
  }
  if (const double rise = logs.back() - latest_level;
      - rise > std::sqrt(price) * noise && percent_of(rise) >= threshold_percent)
    changes.drop = {std::exp(latest_level), rates.back()};
  return changes;
}

}  // namespace rowbench::suite::analysis
