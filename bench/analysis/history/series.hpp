// Robust statistics of a series. They are given logarithms, so that noise and changes are in proportion to
// the level.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::analysis {

using Values = std::vector<double>;

inline Values logs_of(Values values) {
  for (double& value : values) value = std::log(value);
  return values;
}

inline double median_of(const Values& values, std::size_t begin, std::size_t end) {
  return median({values.data() + begin, values.data() + end});
}

/// Removes outliers and keeps edges. There must be at least `window` values.
inline Values running_median(const Values& values, std::size_t window) {
  Values smooth(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t begin = std::min(i - std::min(i, window / 2), values.size() - window);
    smooth[i] = median_of(values, begin, begin + window);
  }
  return smooth;
}

/// From the differences of neighbours, of which a step changes only one, and a drift all alike.
inline double noise_of(const Values& values) {
  Values differences(values.size() - 1);
  std::transform(values.begin() + 1, values.end(), values.begin(), differences.begin(), std::minus{});
  return robust_deviation(differences) / std::numbers::sqrt2;
}

/// The median slope between pairs of values (Theil-Sen).
inline double slope_of(const Values& values, std::size_t begin, std::size_t end) {
  Values slopes;
  for (std::size_t i = begin; i < end; ++i) {
    for (std::size_t j = i + 1; j < end; ++j)
      slopes.push_back((values[j] - values[i]) / static_cast<double>(j - i));
  }
  return median(slopes);
}

/// The size of a change in the logarithm, as a percentage of the earlier value.
inline double percent_of(double rise) { return 100 * std::abs(std::expm1(rise)); }

}  // namespace rowbench::suite::analysis
