#pragma once

#include <string>
#include <vector>

namespace rowbench::suite::page {

struct Axis {
  struct Tick {
    double value;
    std::string label;
  };

  std::string title;  ///< With the unit.
  double low = 0, high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;
  bool ruled = true;  ///< Whether a line crosses the chart at each tick.

  /// From 0 at `low` to 1 at `high`.
  double fraction(double value) const;
};

/// "0.1", "1000"
std::string plain_label(double value);

/// Covers `low` to `high`, with ticks at round numbers.
Axis linear_axis(const std::string& title, double low, double high);

/// Covers two positive values, with ticks at powers of ten.
Axis log_axis(const std::string& title, double low, double high, std::string (*label)(double) = plain_label);

}  // namespace rowbench::suite::page
