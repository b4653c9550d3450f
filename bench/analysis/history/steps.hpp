#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace rowbench::suite::analysis {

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

/// A change over a stretch of values, none of which stands out as its cause.
struct Drift : Change {
  std::size_t first, last;
};

/// The drifts between the series' steps, in order: those that reach the threshold and stand clear of the
/// noise.
std::vector<Drift> find_drifts(const std::vector<double>& values, const std::vector<Step>& steps,
                               double threshold_percent);

/// A fall of the last value that has not yet lasted: either an outlier or the beginning of a step.
std::optional<Change> find_drop(const std::vector<double>& values, const std::vector<Step>& steps,
                                double threshold_percent);

}  // namespace rowbench::suite::analysis
