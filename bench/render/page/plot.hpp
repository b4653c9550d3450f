#pragma once

#include "bench/render/page/axis.hpp"
#include "bench/render/page/html.hpp"

namespace rowbench::suite::page {

/// Two axes on a canvas, in the units of an SVG's view box.
class Plot {
 public:
  static constexpr double width = 500;
  static constexpr double top = 10, bottom = 44, right = 14;

  struct Canvas {
    double height = 290;
    double left = 58;  ///< The room for the vertical axis.
  };

  Plot(Axis x_axis, Axis y_axis, Canvas canvas)
      : x_axis_(std::move(x_axis)), y_axis_(std::move(y_axis)), canvas_(canvas) {}

  double x(double value) const;
  double y(double value) const;

  /// Dashed lines across the plot.
  Html level_line(double y_value) const;
  Html upright_line(double x_value) const;

  /// The SVG: the axes, and over them `marks`. `description` is what a screen reader says of it.
  Html draw(std::string_view description, const Html& marks) const;

 private:
  Html draw_x_axis() const;
  Html draw_y_axis() const;

  Axis x_axis_, y_axis_;
  Canvas canvas_;
};

/// A plot of rows, numbered from 0 at the top, with a label to the left of each.
Plot row_plot(Axis x_axis, const std::vector<std::string>& labels, double row_height);

}  // namespace rowbench::suite::page
