#pragma once

#include <cmath>

#include "bench/report/telemetry.hpp"
#include "bench/runner/worker.hpp"

namespace rowbench::suite {

/// Watches a GPU through NVML. It does so from a process of its own, which outlasts a worker that crashes,
/// and whose hang on a broken GPU stops nothing else.
class Monitor {
 public:
  using Clock = std::chrono::steady_clock;

  /// Times count from `origin`. No worker may open the GPU before `await_look` has returned once.
  Monitor(const std::string& uuid, Clock::time_point origin, std::chrono::milliseconds period);

  /// Takes in the looks that have come.
  const Telemetry& telemetry();
  /// Waits for one that begins after this call.
  const Telemetry& await_look();

 private:
  bool receive(std::chrono::milliseconds patience);
  void give_up(const std::string& cause);

  Clock::time_point origin_;
  std::optional<Worker> worker_;
  Telemetry telemetry_;
};

inline double seconds_between(Monitor::Clock::time_point start,
                              Monitor::Clock::time_point end = Monitor::Clock::now()) {
  return std::round(std::chrono::duration<double, std::milli>(end - start).count()) / 1000;
}

}  // namespace rowbench::suite
