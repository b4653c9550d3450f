#pragma once

#include <string>
#include <vector>

#include "bench/timing/stopwatch.hpp"

namespace rowbench::suite {

struct Timing {
  std::vector<double> samples_ns;
  bool throttled = false;            ///< The clock was under 90% of its rated peak for most of the samples.
  std::optional<double> enqueue_ns;  ///< The median, if the stopwatch measures it.
};

/// Warms `work` up, calls `after_warm_up`, then takes samples as the repetitions of a Google Benchmark with
/// manual time: fewer of slow work, more of fast. `before_sample` is not timed. Whatever the work throws is
/// rethrown.
Timing take_samples(
    const std::string& name, Stopwatch& stopwatch, const std::function<void()>& work,
    const std::function<void()>& after_warm_up = [] {}, const std::function<void()>& before_sample = [] {});

}  // namespace rowbench::suite
