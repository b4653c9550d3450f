#pragma once

#include <cstddef>
#include <vector>

namespace rowbench::suite::survey {

/// A change has lasted once it is seen in this many values.
inline constexpr std::size_t shortest_level = 3;

struct Change {
  double before, after;  ///< The levels on either side.

  double ratio() const { return after / before; }
};

struct Step : Change {
  std::size_t at;  ///< The likeliest first value on the new level.
  /// The range of places that fit the values about as well. Noise or an outlier beside the step widens it.
  std::size_t earliest, latest;
};

/// The lasting changes, in order, in a series of positive values: those of at least `threshold_percent` that
/// also stand clear of the series' own noise, and are not part of a drift.
std::vector<Step> find_steps(const std::vector<double>& values, double threshold_percent);

}  // namespace rowbench::suite::survey
