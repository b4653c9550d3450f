// Devices of one model, each held against the others.
#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite::analysis {

/// One device on one measure, in bytes per second. Never a share of its own ceiling, which falls with it.
struct Place {
  double rate;
  std::optional<double> siblings;  ///< The median of the others, if there are any.
  bool slow = false;

  double ratio() const { return rate / siblings.value_or(rate); }
};

/// A ceiling, or the typical case of a primitive or of one implementation of it.
struct Measure {
  std::string name;
  bool is_ceiling = false;
  double median = 0;
  std::vector<std::optional<Place>> places;  ///< One for each of the model's members.
  std::string primitive;                     ///< Set on the measure of one implementation.
};

struct Model {
  std::string name;
  std::vector<const Report*> members;            ///< The latest run of each device.
  std::vector<std::vector<const Report*>> runs;  ///< All of each, oldest first.
  std::vector<Measure> measures;
  std::vector<Measurement> cases;  ///< Those that ran on the device, each with the members' median rate.

  /// Whether any sibling ran a case that this member ran.
  bool shares_a_case(std::size_t member) const;
};

/// A member is slow on a measure if it lies `threshold_percent` under its siblings, and clear of their
/// scatter or twice as far.
Model compare_siblings(const std::string& name, const std::vector<std::vector<const Report*>>& runs,
                       double threshold_percent);

}  // namespace rowbench::suite::analysis
