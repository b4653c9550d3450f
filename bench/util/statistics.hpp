#pragma once

#include <vector>

namespace rowbench::suite {

/// The value a `fraction` of the way through the sorted values, interpolated. There must be at least one.
double quantile(std::vector<double> values, double fraction);

inline double median(const std::vector<double>& values) { return quantile(values, 0.5); }

/// The interquartile range over the median.
inline double spread(const std::vector<double>& values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / median(values);
}

/// The standard deviation that the values would have if they were normal and had no outliers.
double robust_deviation(std::vector<double> values);

/// Samples with more are marked as noisy.
inline constexpr double noisy_spread = 0.05;

}  // namespace rowbench::suite
