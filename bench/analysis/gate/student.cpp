#include "bench/analysis/gate/student.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rowbench::suite::gate {
namespace {

constexpr double right_angle = std::numbers::pi / 2;

/// P(|t| < sqrt(degrees) tan(angle)), which for whole degrees of freedom is a finite series in cos(angle).
double probability_within(double angle, std::size_t degrees) {
  const bool odd = degrees % 2 == 1;
  const double cosine = std::cos(angle);
  double series = 0, term = odd ? cosine : 1;
  for (std::size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
    series += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return odd ? (angle + std::sin(angle) * series) / right_angle : std::sin(angle) * series;
}

double bisect(double miss_rate, std::size_t degrees) {
  double low = 0, high = right_angle;
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (1 - probability_within(middle, degrees) > miss_rate ? low : high) = middle;
  }
  return std::sqrt(degrees) * std::tan(high);
}

}  // namespace

double Student::critical_value(std::size_t degrees) {
  const auto [entry, is_new] = known_.try_emplace(std::min(degrees, most_degrees));
  if (is_new) entry->second = bisect(miss_rate_, entry->first);
  return entry->second;
}

}  // namespace rowbench::suite::gate
