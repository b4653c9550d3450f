#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "conformance/model/random.hpp"

namespace rowbench::suite::test {

/// How a case's time varies between processes: lognormally, and with a second mode that is 10% slower.
struct Jitter {
  double deviation;
  double chance_of_slow_mode = 0;

  std::string name() const {
    return fmt::format("noise_{:g}_slow_mode_{:g}", 100 * deviation, 100 * chance_of_slow_mode);
  }
};

inline constexpr std::array jitters{Jitter{0.01},      Jitter{0.02},       Jitter{0.03},     Jitter{0.05},
                                    Jitter{0.01, 0.5}, Jitter{0.003, 0.5}, Jitter{0.01, 0.2}};

class NoisyMachine {
 public:
  explicit NoisyMachine(std::uint64_t seed) : random_(seed) {}

  /// Of a time over its usual.
  double factor(Jitter jitter) {
    const double radius = std::sqrt(-2 * std::log(unit())),
                 normal = radius * std::cos(2 * std::numbers::pi * unit());
    return std::exp(jitter.deviation * normal) * (unit() < jitter.chance_of_slow_mode ? 1.1 : 1);
  }

 private:
  double unit() { return random_.unit(draws_++); }

  Random random_;
  std::uint64_t draws_ = 0;
};

/// In how many of `trials` the event happens. It also goes into GoogleTest's XML, under `what`.
inline int occurrences(const std::string& what, int trials, const std::function<bool()>& event) {
  int count = 0;
  for (int trial = 0; trial < trials; ++trial) count += event() ? 1 : 0;
  testing::Test::RecordProperty(what, count);
  return count;
}

}  // namespace rowbench::suite::test
