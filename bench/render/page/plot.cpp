#include "bench/render/page/plot.hpp"

#include <algorithm>
#include <cmath>

namespace rowbench::suite::page {
namespace {

/// Of a label in the larger type of a narrow screen.
constexpr double letter_width = 7.6;

double width_of(const std::string& label) { return letter_width * static_cast<double>(label.size()); }

}  // namespace

double Plot::x(double value) const { return std::lerp(canvas_.left, width - right, x_axis_.fraction(value)); }

double Plot::y(double value) const {
  return std::lerp(canvas_.height - bottom, top, y_axis_.fraction(value));
}

Html Plot::level_line(double y_value) const {
  return html(R"(<path class="guide" d="M{:.1f} {:.1f}H{}"/>)", canvas_.left, y(y_value), width - right);
}

Html Plot::upright_line(double x_value) const {
  return html(R"(<path class="guide" d="M{:.1f} {}V{:.1f}"/>)", x(x_value), top, canvas_.height - bottom);
}

Html Plot::draw(std::string_view description, const Html& marks) const {
  return html(R"(<svg class="chart" viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">{}{}{}</svg>)", width,
              canvas_.height, description, draw_y_axis(), draw_x_axis(), marks);
}

Html Plot::draw_x_axis() const {
  const double base = canvas_.height - bottom;
  Html drawn;
  for (const Axis::Tick& tick : x_axis_.ticks) {
    const double centre = std::min(x(tick.value), width - width_of(tick.label) / 2);
    drawn += html(R"(<path class="rule" d="M{:.1f} {:.1f}V{:.1f}"/>)", x(tick.value), base + 4,
                  x_axis_.ruled ? top : base);
    drawn += html(R"(<text class="middle" x="{:.1f}" y="{:.1f}">{}</text>)", centre, base + 18, tick.label);
  }
  drawn += html(R"(<path class="base" d="M{:.1f} {:.1f}H{}"/>)", canvas_.left, base, width - right);
  return drawn + html(R"(<text class="title middle" x="{:.1f}" y="{:.1f}">{}</text>)",
                      (canvas_.left + width - right) / 2, base + 38, x_axis_.title);
}

Html Plot::draw_y_axis() const {
  Html drawn;
  for (const Axis::Tick& tick : y_axis_.ticks) {
    if (y_axis_.ruled) {
      drawn +=
          html(R"(<path class="rule" d="M{:.1f} {:.1f}H{}"/>)", canvas_.left, y(tick.value), width - right);
    }
    drawn += html(R"(<text class="end" x="{:.1f}" y="{:.1f}">{}</text>)", canvas_.left - 6, y(tick.value) + 4,
                  tick.label);
  }
  return drawn +
         html(R"svg(<text class="title middle" transform="rotate(-90)" x="{:.1f}" y="12">{}</text>)svg",
              -(top + canvas_.height - bottom) / 2, y_axis_.title);
}

Plot row_plot(Axis x_axis, const std::vector<std::string>& labels, double row_height) {
  const auto rows = static_cast<double>(labels.size());
  Axis y_axis{.low = rows - 0.4, .high = -0.6, .ruled = false};
  double widest = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!labels[i].empty()) y_axis.ticks.push_back({static_cast<double>(i), labels[i]});
    widest = std::max(widest, width_of(labels[i]));
  }
  return {std::move(x_axis),
          std::move(y_axis),
          {.height = Plot::top + rows * row_height + Plot::bottom,
           .left = std::min(widest + 10, Plot::width / 2)}};
}

}  // namespace rowbench::suite::page
