#pragma once

#include <chrono>
#include <cmath>

namespace rowbench::suite {

using Clock = std::chrono::steady_clock;

/// In whole milliseconds.
inline double seconds_between(Clock::time_point start, Clock::time_point end = Clock::now()) {
  return std::round(std::chrono::duration<double, std::milli>(end - start).count()) / 1000;
}

}  // namespace rowbench::suite
