// The changes in a series of positive values that are not steps.
#pragma once

#include <optional>

#include "bench/survey/steps.hpp"

namespace rowbench::suite::survey {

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

}  // namespace rowbench::suite::survey
