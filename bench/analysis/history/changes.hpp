#pragma once

#include <optional>

#include "bench/analysis/noise.hpp"

namespace rowbench::suite::analysis {

/// A change has lasted once it is seen in this many values, or at an end of the series in one fewer.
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

/// A change over a stretch of values, none of which stands out as its cause.
struct Drift : Change {
  std::size_t first, last;
};

/// Each reaches the threshold, and stands clear of the noise.
struct Changes {
  std::vector<Step> steps;
  std::vector<Drift> drifts;
  /// A fall of the last value alone: either an outlier or the beginning of a step.
  std::optional<Change> drop;
};

/// It leaves out the largest difference of neighbours, which may be a step.
Noise noise_of(const Values& rates);

/// A few values can agree by luck, so the noise is at least that `pooled` over the history's cases.
Changes find_changes(const Values& rates, double threshold_percent, Noise pooled = {});

}  // namespace rowbench::suite::analysis
