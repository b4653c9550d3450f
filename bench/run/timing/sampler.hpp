#pragma once

#include <string>
#include <vector>

#include "bench/run/timing/stopwatch.hpp"

namespace rowbench::suite {

struct Timing {
  std::vector<double> samples_ns;
  bool throttled = false;  ///< A thermal or hardware slowdown held in most of the samples.
  std::optional<double> enqueue_ns, split_ns;  ///< The medians, if the samples have them.
  double clock_share = 1;                      ///< The median.
  std::optional<std::string> clock_cause;      ///< All that held the clock down in most of the samples.
};

inline constexpr int most_samples = 21;

/// Takes sample `number` of `count`, which counts from 1. The warm-up is 0 of 0.
using TakeSample = std::function<Sample(int number, int count)>;

/// Warms up, then takes samples as the repetitions of a Google Benchmark with manual time: fewer of slow
/// work, and up to `most` of fast, unless `exactly` says how many. Whatever `take` throws is rethrown.
Timing take_samples(const std::string& name, const TakeSample& take, int most = most_samples,
                    std::optional<int> exactly = {});

inline Timing take_samples(const std::string& name, Stopwatch& stopwatch, const std::function<void()>& work) {
  return take_samples(name, [&](int, int) { return stopwatch.time(work); });
}

}  // namespace rowbench::suite
