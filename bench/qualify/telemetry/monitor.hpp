#pragma once

#include "bench/report/telemetry.hpp"
#include "bench/run/workers/worker.hpp"

namespace rowbench::suite {

/// Watches a GPU through NVML. It does so from a process of its own, which outlasts a worker that crashes,
/// and whose hang on a broken GPU stops nothing else.
class Monitor {
 public:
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

}  // namespace rowbench::suite
