#include "bench/util/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace rowbench::suite {

double quantile(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - std::floor(position));
}

double robust_deviation(std::vector<double> values) {
  constexpr double deviations_per_median_distance = 1.4826;
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  return deviations_per_median_distance * median(values);
}

}  // namespace rowbench::suite
