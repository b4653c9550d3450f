#include "bench/render/page/axis.hpp"

#include <fmt/format.h>

#include <cmath>

namespace rowbench::suite::page {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

double Axis::fraction(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::string plain_label(double value) { return fmt::format("{:.6g}", value); }

Axis linear_axis(const std::string& title, double low, double high) {
  constexpr int most_steps = 6;
  const double span = high > low ? high - low : 1;
  const double step = round_step(span / most_steps);
  Axis axis{title, low, low + span};
  for (int i = 0; i <= most_steps; ++i) {
    const double value = (std::ceil(low / step) + i) * step;
    if (value <= axis.high) axis.ticks.push_back({value, plain_label(value)});
  }
  return axis;
}

Axis log_axis(const std::string& title, double low, double high, std::string (*label)(double)) {
  constexpr int most_steps = 9;
  constexpr double room = 1.4;  // Keeps the outermost markers off the frame.
  const double first = std::floor(std::log10(low));
  const double last = std::max(std::log10(high), first + 1);
  const double stride = std::ceil(std::floor(last - first) / most_steps);
  Axis axis{title, std::pow(10, first) / room, std::pow(10, last) * room, true};
  for (int i = 0; i <= most_steps; ++i) {
    const double value = std::pow(10, first + i * stride);
    if (value <= axis.high) axis.ticks.push_back({value, label(value)});
  }
  return axis;
}

}  // namespace rowbench::suite::page
