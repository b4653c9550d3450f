// Line and bar charts.
#pragma once

#include <optional>

#include "bench/render/page/palette.hpp"
#include "bench/render/page/plot.hpp"

namespace rowbench::suite::page {

/// One value, with the reasons to doubt it.
struct Datum {
  double value = 0;
  std::string tip;  ///< Shown under the pointer.
  bool extrapolated = false, throttled = false, noisy = false;
};

struct Series {
  std::string name;
  Style style;
  std::vector<std::optional<Datum>> data;  ///< One for each position of its chart. A line breaks at a gap.
};

/// A name with a sample of its drawing, in a box of 24 by 12.
struct Key {
  std::string name;
  Html sample;
};

struct LineChart {
  std::string x_title, y_title;
  std::vector<double> positions;  ///< Positive and rising, on a logarithmic axis.
  std::vector<Series> series;     ///< The first is drawn on top.
  bool logarithmic = false;       ///< Of the values.
  std::optional<double> ceiling;

  /// The SVG alone.
  Html draw() const;
  /// Each series, the ceiling, and those signs of doubt that occur.
  std::vector<Key> keys() const;
};

struct BarChart {
  std::string title;
  std::vector<std::string> groups;
  std::vector<Series> series;
  std::optional<double> ceiling;

  Html draw() const;
};

/// For a dashed line.
Key guide_key(const std::string& name);
Html legend(const std::vector<Key>& keys);
/// The chart above its keys.
Html with_legend(const LineChart& chart);

}  // namespace rowbench::suite::page
