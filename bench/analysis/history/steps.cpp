// A running median removes outliers and keeps edges; every edge that is left is a candidate; the weakest go
// until all that remain hold.
#include "bench/analysis/history/steps.hpp"

#include <numeric>

#include "bench/analysis/history/series.hpp"

namespace rowbench::suite::analysis {
namespace {

constexpr std::size_t longest_level = 20;  // Levels are taken near a step, so that a slow drift is not one.
constexpr double standard_errors = 6;      // A page tests every position of hundreds of cases.

/// The sharpest edges, a level's length apart, in order.
std::vector<std::size_t> find_edges(const Values& smooth, double least_height) {
  std::vector<std::pair<double, std::size_t>> heights;
  for (std::size_t at = shortest_level; at + shortest_level <= smooth.size(); ++at) {
    const double* edge = &smooth[at];
    const double rise =
        std::accumulate(edge, edge + shortest_level, 0.0) - std::accumulate(edge - shortest_level, edge, 0.0);
    if (const double height = std::abs(rise) / shortest_level; height > least_height) {
      heights.emplace_back(height, at);
    }
  }
  std::sort(heights.rbegin(), heights.rend());
  std::vector<bool> crowded(smooth.size());
  std::vector<std::size_t> edges;
  for (const auto& [height, at] : heights) {
    if (crowded[at]) continue;
    edges.push_back(at);
    for (std::size_t i = 0; i < shortest_level; ++i) crowded[at - i] = crowded[at + i] = true;
  }
  std::sort(edges.begin(), edges.end());
  return edges;
}

struct LogSeries {
  Values logs, smooth;
  double noise;
};

struct Edge {
  Step step;                                 ///< Its levels are logarithms.
  double strength = 0;                       ///< Its height over the least that counts.
  double slope_before = 0, slope_after = 0;  ///< Zero unless the levels drift.
};

/// Weighs the edge at `at` by the levels of `left` values before it and `right` values from it on.
Edge weigh_edge(const LogSeries& series, std::size_t at, std::size_t left, std::size_t right,
                double threshold_percent) {
  const Values& smooth = series.smooth;
  const auto size_left = static_cast<double>(left), size_right = static_cast<double>(right);
  const double error = std::max(series.noise * std::sqrt(1 / size_left + 1 / size_right), 1e-12);
  const auto weighed = [&](double before, double after, double errors) {
    return Edge{{{before, after}, at},
                std::min(percent_of(after - before) / std::max(threshold_percent, 1e-9),
                         std::abs(after - before) / (errors * error))};
  };
  const double before = median_of(smooth, at - left, at), after = median_of(smooth, at, at + right);
  const Edge flat = weighed(before, after, standard_errors);
  if (flat.strength < 1) return flat;

  // A ramp between two flat stretches has little of its rise at any one edge.
  const double rise = after - before;
  const double near = median_of(smooth, at, at + shortest_level) - median_of(smooth, at - shortest_level, at);
  const double most_at_edge = std::abs(near) + 2 * series.noise;
  if (percent_of(std::copysign(most_at_edge, rise)) < threshold_percent) return {flat.step};
  const bool is_ramp = most_at_edge < std::abs(rise) / 2;

  // Levels also differ across a drift. What is left at the edge, once each side's slope is allowed for, is
  // the step. That estimate has twice the error.
  const double slope_before = slope_of(series.logs, at - left, at),
               slope_after = slope_of(series.logs, at, at + right);
  const double at_left = before + slope_before * size_left / 2,
               at_right = after - slope_after * size_right / 2;
  const double share_of_slopes = 1 - (at_right - at_left) / rise;
  const bool runs_through =
      std::min(slope_before / rise, slope_after / rise) * (size_left + size_right) > 0.2 &&
      std::abs(share_of_slopes * rise) > 3 * error;
  // An outlier can tilt a short side, so a full jump between the nearest values keeps the levels flat.
  const bool is_sharp = (smooth[at] - smooth[at - 1]) / rise > 0.9;
  if (!is_sharp && (share_of_slopes > 0.5 || runs_through)) {
    const double strength = weighed(at_left, at_right, 2 * standard_errors).strength;
    return {{{at_left, at_right}, at},
            share_of_slopes < 1 && (runs_through || !is_ramp) ? strength : 0,
            slope_before,
            slope_after};
  }
  return is_ramp ? Edge{flat.step} : flat;
}

std::vector<Edge> lasting_edges(const LogSeries& series, double threshold_percent) {
  std::vector<Edge> edges;
  for (const std::size_t at : find_edges(series.smooth, threshold_percent / 100 / 2))
    edges.push_back({{{}, at}});

  const auto weigh = [&](std::size_t i) {
    const std::size_t at = edges[i].step.at, previous = i > 0 ? edges[i - 1].step.at : 0;
    const std::size_t next = i + 1 < edges.size() ? edges[i + 1].step.at : series.smooth.size();
    edges[i] = weigh_edge(series, at, std::min(at - previous, longest_level),
                          std::min(next - at, longest_level), threshold_percent);
  };
  for (std::size_t i = 0; i < edges.size(); ++i) weigh(i);

  while (!edges.empty()) {
    const auto weakest = std::min_element(edges.begin(), edges.end(),
                                          [](auto& a, auto& b) { return a.strength < b.strength; });
    if (weakest->strength >= 1) break;
    const std::size_t gap = weakest - edges.begin();
    edges.erase(weakest);
    if (gap > 0) weigh(gap - 1);
    if (gap < edges.size()) weigh(gap);
  }
  return edges;
}

/// An outlier near a step moves the running median's edge. The true place leaves the fewest values off their
/// level.
std::size_t exact_position(const Values& values, const Step& step) {
  const std::size_t first = step.at - (shortest_level - 1), last = step.at + (shortest_level - 1);
  const auto misfit = [&](std::size_t at) {
    double sum = 0;
    for (std::size_t i = first; i < last; ++i) {
      sum += std::min(std::abs(values[i] - (i < at ? step.before : step.after)),
                      std::abs(step.after - step.before));
    }
    return sum;
  };
  std::size_t best = step.at;
  for (std::size_t at = first; at <= last; ++at) {
    if (misfit(at) < misfit(best)) best = at;
  }
  return best;
}

/// The step's range holds each place from `first` to `last` that is at least a fiftieth as likely as the
/// best. A value far from both levels is as unlikely on either, and so does not tell which side it is on.
Step place_step(const LogSeries& series, const Edge& edge, std::size_t first, std::size_t last) {
  constexpr double cost_of_an_outlier = 8, cost_of_a_fiftieth = 4;
  Step step = edge.step;
  const double deviation = std::max(series.noise, std::abs(step.after - step.before) / 32);
  // Negative log likelihoods, against that of `first`. The levels are those nearest to the step.
  const Values& smooth = series.smooth;
  const double before = edge.slope_before != 0 ? step.before : median_of(smooth, first - 1, step.at);
  const double after = edge.slope_after != 0 ? step.after : median_of(smooth, step.at, last + 1);
  const auto cost = [&](std::size_t i, double level, double slope) {
    const double expected =
        level + slope * (static_cast<double>(i) - static_cast<double>(edge.step.at) + 0.5);
    return std::min(std::pow((series.logs[i] - expected) / deviation, 2) / 2, cost_of_an_outlier);
  };
  Values costs{0};
  for (std::size_t i = first; i < last; ++i)
    costs.push_back(costs.back() + cost(i, before, edge.slope_before) - cost(i, after, edge.slope_after));

  const double best = *std::min_element(costs.begin(), costs.end());
  step.earliest = step.latest = step.at = exact_position(series.logs, step);
  for (std::size_t at = first; at <= last; ++at) {
    if (costs[at - first] > best + cost_of_a_fiftieth) continue;
    step.earliest = std::min(step.earliest, at);
    step.latest = std::max(step.latest, at);
  }
  step.before = std::exp(step.before);
  step.after = std::exp(step.after);
  return step;
}

}  // namespace

std::vector<Step> find_steps(const Values& values, double threshold_percent) {
  if (values.size() < 2 * shortest_level) return {};
  const Values logs = logs_of(values);
  const LogSeries series{logs, running_median(logs, 2 * shortest_level - 1), noise_of(logs)};
  const std::vector<Edge> edges = lasting_edges(series, threshold_percent);

  constexpr std::size_t reach = 8;
  std::vector<Step> steps;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const std::size_t at = edges[i].step.at, previous = i > 0 ? edges[i - 1].step.at : 0;
    const std::size_t next = i + 1 < edges.size() ? edges[i + 1].step.at : logs.size();
    steps.push_back(place_step(series, edges[i], at - std::min(at - previous - 1, reach),
                               at + std::min(next - at - 1, reach)));
  }
  return steps;
}

}  // namespace rowbench::suite::analysis
