// The noise between runs, for the gate and the history. Values are logarithms.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "bench/util/statistics.hpp"

namespace rowbench::suite::analysis {

using Values = std::vector<double>;

/// Leaves out what is no noise, but a disturbance or a change: whatever lies further from the median than
/// both an eighth and four robust deviations. Two modes of a case that lie closer are noise, however rare one
/// is.
inline Values undisturbed(Values values) {
  const double centre = median(values), limit = std::max(0.125, 4 * robust_deviation(values));
  std::erase_if(values, [&](double value) { return std::abs(value - centre) > limit; });
  return values;
}

/// A variance, to which those of other cases can be added.
struct Noise {
  double squares = 0;
  std::size_t degrees = 0;

  /// About the mean of the values.
  static Noise of(const Values& values) {
    double mean = 0, squares = 0;
    for (const double value : values) mean += value / static_cast<double>(values.size());
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {squares, std::max<std::size_t>(values.size(), 1) - 1};
  }

  /// Of a series, from the differences of its neighbours, which a steady drift changes all alike.
  static Noise of_differences(const Values& differences) {
    const Noise doubled = of(undisturbed(differences));
    return {doubled.squares / 2, doubled.degrees};
  }

  void operator+=(const Noise& other) { squares += other.squares, degrees += other.degrees; }
  double deviation() const { return degrees == 0 ? 0 : std::sqrt(squares / static_cast<double>(degrees)); }
};

/// Each value less the one before it.
inline Values differences_of(const Values& values) {
  Values differences;
  for (std::size_t i = 1; i < values.size(); ++i) differences.push_back(values[i] - values[i - 1]);
  return differences;
}

}  // namespace rowbench::suite::analysis
