#pragma once

#include "bench/qualify/examination.hpp"
#include "bench/qualify/telemetry/monitor.hpp"
#include "bench/qualify/verdict.hpp"
#include "bench/run/benchmark_run.hpp"

namespace rowbench::suite {

/// One GPU's qualification, seen from the supervisor, which keeps its report on disk up to date.
class Candidate {
 public:
  /// Replaces any earlier report with an incomplete one.
  Candidate(int gpu, RunOptions files, const Examination& examination, const Baselines& baselines);

  int gpu() const { return gpu_; }
  const RunOptions& files() const { return files_; }
  bool is_running() const { return worker_.has_value(); }

  /// Either of these comes next.
  void refuse(const std::string& cause) { end({{"untested", "unusable", cause}}); }
  void watch(const std::string& uuid);
  /// Leaves a GPU alone if it was refused, or if another process has it.
  void start();
  /// Takes in what the worker and the monitor have sent. A worker that is silent for longer than the limit
  /// has hung.
  void poll(double time_limit);
  void interrupt();

  /// As it stands.
  Report report();
  /// Takes the last telemetry, and writes the report and its page.
  Report conclude();

 private:
  void take(const Outcome& outcome);
  void end(std::optional<Health::Finding> ending);

  int gpu_;
  RunOptions files_;
  const Examination& examination_;
  const Baselines& baselines_;
  Report examined_;
  std::optional<Health::Finding> ending_ = {{"untested", "incomplete", "the run has not ended"}};
  std::optional<Monitor> monitor_;
  std::optional<Worker> worker_;
  Clock::time_point heard_, saved_;
};

/// Qualifies the GPUs at once, showing progress, until all are done. Returns the signal that interrupted it,
/// if any.
std::optional<int> qualify_together(std::deque<Candidate>& candidates, double seconds, double time_limit);

}  // namespace rowbench::suite
