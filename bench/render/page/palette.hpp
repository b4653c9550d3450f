#pragma once

#include <map>

#include "bench/render/page/html.hpp"

namespace rowbench::suite::page {

/// How a series is drawn: a colour of chart.css and, so that colour is never the only sign, a marker's shape.
struct Style {
  int colour = 0;
  int shape = 0;

  /// The attribute that gives an element and its children the colour.
  Html attribute() const { return html(R"(class="series c{}")", colour); }
  Html marker(double x, double y, bool hollow = false) const;
  /// A piece of line with a marker, in a box of 24 by 12.
  Html sample() const;
};

/// A sample as a picture to set in text.
Html swatch(const Html& sample);

/// Gives each name one style throughout a page, and each built-in implementation but the canonical ones the
/// same on every page.
class Palette {
 public:
  /// Colours of built-in implementations that are not among `names` are free for the others.
  explicit Palette(const std::vector<std::string>& names);

  Style operator[](const std::string& name) const;
  /// The name after its swatch.
  Html label(const std::string& name) const { return swatch((*this)[name].sample()) + text(name); }

 private:
  std::map<std::string, Style> styles_;
};

}  // namespace rowbench::suite::page
