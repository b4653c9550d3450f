#include "bench/analysis/history/series.hpp"
#include "bench/analysis/history/steps.hpp"

namespace rowbench::suite::analysis {
namespace {

/// One more than for a step, because a drift may join any two places of a series.
constexpr double standard_errors = 7;
constexpr std::size_t shortest_window = 2 * shortest_level - 1, longest_window = 21;

double standard_error(double noise, std::size_t window) {
  return noise * std::sqrt(2 / static_cast<double>(window));
}

/// The places at which the levels turn, having moved far enough since the last; with the ends of those moves.
template <class Test>
std::vector<std::size_t> turning_points(const Values& levels, Test is_far) {
  std::vector<std::size_t> turns;
  std::size_t lowest = 0, highest = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (turns.empty()) {
      if (levels[i] < levels[lowest]) lowest = i;
      if (levels[i] > levels[highest]) highest = i;
      const auto [first, last] = std::minmax(lowest, highest);
      if (is_far(levels[last] - levels[first])) turns = {first, last};
      continue;
    }
    const double move = levels[turns.back()] - levels[turns[turns.size() - 2]];
    const double since = levels[i] - levels[turns.back()];
    if (move * since > 0) {
      turns.back() = i;
    } else if (is_far(since)) {
      turns.push_back(i);
    }
  }
  return turns;
}

Values levels_of(const Values& logs, std::size_t window) {
  // The second pass removes what a cluster of outliers leaves of itself in the first.
  Values levels = running_median(running_median(logs, window), shortest_window);
  // A running median is flat at its ends, and would cut short a drift that reaches them. In a short
  // stretch two outliers would set the slope.
  if (logs.size() < 2 * shortest_window) return levels;
  const std::size_t half = window / 2, size = logs.size(),
                    span = std::min(std::max(2 * window, longest_window), size);
  const double first_slope = slope_of(logs, 0, span), last_slope = slope_of(logs, size - span, size);
  for (std::size_t i = 1; i <= half; ++i) {
    levels[half - i] = levels[half] - first_slope * static_cast<double>(i);
    levels[size - 1 - half + i] = levels[size - 1 - half] + last_slope * static_cast<double>(i);
  }
  return levels;
}

void add_drifts(const Values& logs, std::size_t begin, std::size_t end, double noise,
                double threshold_percent, std::vector<Drift>& drifts) {
  if (end < begin + 2 * shortest_level) return;
  // A longer window sees through more noise, but sees a recent change later.
  std::size_t window = shortest_window;
  while (window < longest_window && 2 * (window + 2) <= end - begin &&
         percent_of(standard_errors * standard_error(noise, window)) > threshold_percent) {
    window += 2;
  }
  const double error = standard_error(noise, window);
  const auto is_far = [&](double rise) {
    return percent_of(rise) >= threshold_percent && std::abs(rise) > std::max(standard_errors * error, 1e-9);
  };
  const Values levels = levels_of({logs.data() + begin, logs.data() + end}, window);
  const std::vector<std::size_t> turns = turning_points(levels, is_far);
  for (std::size_t i = 1; i < turns.size(); ++i) {
    // A turn is wherever noise put the extreme of a flat stretch. The drift is where the levels leave that.
    const auto is_near = [&](std::size_t at, std::size_t turn) {
      return std::abs(levels[at] - levels[turn]) <= 2 * error;
    };
    std::size_t first = turns[i];
    while (!is_near(first, turns[i - 1])) --first;
    std::size_t last = first;
    while (!is_near(last, turns[i])) ++last;
    const double before = levels[std::max(first - std::min(first, window / 2), turns[i - 1])];
    const double after = levels[std::min(last + window / 2, turns[i])];
    if (is_far(after - before))
      drifts.push_back({{std::exp(before), std::exp(after)}, begin + first, begin + last});
  }
}

}  // namespace

std::vector<Drift> find_drifts(const Values& values, const std::vector<Step>& steps,
                               double threshold_percent) {
  if (values.size() < 2 * shortest_level) return {};
  const Values logs = logs_of(values);
  const double noise = noise_of(logs);
  std::vector<Drift> drifts;
  std::size_t begin = 0;
  for (const Step& step : steps) {
    add_drifts(logs, begin, step.earliest, noise, threshold_percent, drifts);
    begin = step.latest;
  }
  add_drifts(logs, begin, logs.size(), noise, threshold_percent, drifts);
  return drifts;
}

std::optional<Change> find_drop(const Values& values, const std::vector<Step>& steps,
                                double threshold_percent) {
  if (values.size() <= shortest_level) return std::nullopt;
  const std::size_t last = values.size() - 1;
  const std::size_t begin =
      std::max(last - std::min(last, shortest_window), steps.empty() ? 0 : steps.back().at);
  if (begin >= last) return std::nullopt;
  const Values logs = logs_of(values);
  const double level = median_of(logs, begin, last), fall = level - logs.back();
  // A short series must not take its noise from the very values in question.
  const std::size_t settled = std::max(values.size() - (shortest_level - 1), shortest_level);
  const double noise = noise_of({logs.data(), logs.data() + std::min(settled, last)});
  if (fall <= std::max(standard_errors * noise, 1e-9) || percent_of(-fall) < threshold_percent)
    return std::nullopt;
  return Change{std::exp(level), values.back()};
}

}  // namespace rowbench::suite::analysis
