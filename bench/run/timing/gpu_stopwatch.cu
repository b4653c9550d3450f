
#include "bench/qualify/telemetry/nvml.hpp"
#include "bench/run/machine/description.hpp"
#include "bench/run/timing/stopwatch.hpp"
#include "conformance/device/cuda.cuh"

namespace rowbench::suite {
namespace {

/// Enough for compiled code to enqueue an event and a few launches. The second follows `before_start`, so
/// that the last thing before the start is a kernel.
constexpr std::uint64_t first_hold_ns = 60'000, second_hold_ns = 40'000;

/// Reading replaces whatever L2 holds, and unlike writing leaves no dirty lines for the timed work to pay
/// for.
__global__ void read_through_l2(const uint4* lines, std::size_t count, unsigned* never_written) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const uint4 value = __ldcg(lines + i);
  if ((value.x | value.y | value.z | value.w) != 0) *never_written = 0;
}

/// Keeps the stream busy for a fixed time. Meanwhile it counts SM cycles, from one tick of the timer to
/// another.
__global__ void hold_stream(std::uint64_t nanoseconds, double* kilohertz) {
  std::uint64_t start = global_time(), now;
  while ((now = global_time()) == start) {
  }
  start = now;
  const long long first_cycle = clock64();
  while ((now = global_time()) - start < nanoseconds) {
  }
  *kilohertz = 1e6 * static_cast<double>(clock64() - first_cycle) / static_cast<double>(now - start);
}

class GpuStopwatch final : public Stopwatch {
 public:
  explicit GpuStopwatch(Device& gpu)
      : gpu_(gpu),
        flush_bytes_(2 * std::int64_t{device_attribute(cudaDevAttrL2CacheSize)}),
        zeros_(gpu.allocate(flush_bytes_)) {
    gpu.fill({zeros_.get(), static_cast<std::size_t>(flush_bytes_)}, std::byte{0});
  }

  Sample time(const std::function<void()>& work) override {
    const cudaStream_t stream = gpu_.stream();
    const std::size_t count = flush_bytes_ / sizeof(uint4);
    if (flushes_l2)
      read_through_l2<<<count / 256 + 1, 256, 0, stream>>>(reinterpret_cast<const uint4*>(zeros_.get()),
                                                           count, reinterpret_cast<unsigned*>(zeros_.get()));
    hold_stream<<<1, 1, 0, stream>>>(first_hold_ns, reinterpret_cast<double*>(clock_.get()));
    before_start();
    hold_stream<<<1, 1, 0, stream>>>(second_hold_ns, reinterpret_cast<double*>(clock_.get()));
    if (!gives_head_start) gpu_.synchronize();
    is_split_ = false;
    require(cudaEventRecord(start_, stream), "starting the stopwatch");
    const auto called = Clock::now();
    work();
    const auto returned = Clock::now();
    require(cudaEventRecord(stop_, stream), "stopping the stopwatch");
    after_stop();

    double kilohertz = 0;
    require(cudaMemcpyAsync(&kilohertz, clock_.get(), sizeof kilohertz, cudaMemcpyDefault, stream),
            "work on the GPU");
    gpu_.synchronize();
    return {start_.nanoseconds_to(stop_), kilohertz / rated_kilohertz(),
            std::chrono::duration<double, std::nano>(returned - called).count(),
            is_split_ ? std::optional(start_.nanoseconds_to(split_)) : std::nullopt,
            nvml().clock_reasons().value_or(0)};
  }

  std::optional<double> rated_mhz() const override { return rated_kilohertz() / 1e3; }

  void split() override {
    require(cudaEventRecord(split_, gpu_.stream()), "splitting the time");
    is_split_ = true;
  }

 private:
  /// Asking takes milliseconds.
  static int rated_kilohertz() {
    static const int kilohertz = device_attribute(cudaDevAttrClockRate);
    return kilohertz;
  }

  static const Nvml& nvml() {
    static const Nvml of_this_process(describe_opened_gpu().info.uuid);
    return of_this_process;
  }

  Device& gpu_;
  std::int64_t flush_bytes_;
  std::shared_ptr<std::byte> zeros_;
  std::shared_ptr<std::byte> clock_ = gpu_.allocate(sizeof(double));
  Event start_, split_, stop_;
  bool is_split_ = false;
};

}  // namespace

std::unique_ptr<Stopwatch> make_gpu_stopwatch(Device& gpu) { return std::make_unique<GpuStopwatch>(gpu); }

}  // namespace rowbench::suite
