#pragma once

#include <vector>

namespace rowbench::suite {

/// Adds a point, which has `seconds`, to a series of a few hundred at most. The series always ends with the
/// latest, and keeps an even choice of the others.
template <class Point>
void extend_series(std::vector<Point>& series, const Point& point) {
  constexpr std::size_t most = 400;
  if (const std::size_t size = series.size(); size >= 2) {
    const double least_step = (point.seconds - series.front().seconds) / most * 2;
    if (series.back().seconds - series[size - 2].seconds < least_step) series.pop_back();
  }
  if (series.size() == most) {
    for (std::size_t i = 1; i < most / 2; ++i) series[i] = series[2 * i];
    series.resize(most / 2);
  }
  series.push_back(point);
}

}  // namespace rowbench::suite
