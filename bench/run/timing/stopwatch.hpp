#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "bench/util/clock.hpp"
#include "conformance/device/device.hpp"

namespace rowbench::suite {

struct Sample {
  double nanoseconds = 0;
  double clock_share = 1;            ///< The processor's clock at the time, as a fraction of its rated peak.
  std::optional<double> enqueue_ns;  ///< On a GPU: how long the work kept the calling thread.
  std::optional<double> split_ns;    ///< Up to the work's call of `Stopwatch::split`.
  std::uint64_t clock_reasons = 0;   ///< NVML's mask, just afterwards.
};

class Stopwatch {
 public:
  virtual ~Stopwatch() = default;
  /// Times one run of `work`, which on a GPU only enqueues.
  virtual Sample time(const std::function<void()>& work) = 0;
  /// For the work to call, at most once.
  virtual void split() {}
  /// Of a GPU's SMs.
  virtual std::optional<double> rated_mhz() const { return std::nullopt; }

  /// Called just before the start and just after the stop, so what they enqueue is ordered likewise.
  std::function<void()> before_start = [] {}, after_stop = [] {};
  /// Whether the stream is kept busy while the host makes the call, which leaves the host's part out of the
  /// time.
  bool gives_head_start = true;
  bool flushes_l2 = true;
};

/// A device with no stream is the CPU. The device must outlive the stopwatch.
std::unique_ptr<Stopwatch> make_stopwatch(Device& device);

std::unique_ptr<Stopwatch> make_gpu_stopwatch(Device& gpu);

}  // namespace rowbench::suite
