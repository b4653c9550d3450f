#include "bench/run/timing/stopwatch.hpp"

namespace rowbench::suite {
namespace {

class CpuStopwatch final : public Stopwatch {
 public:
  Sample time(const std::function<void()>& work) override {
    before_start();
    split_.reset();
    start_ = Clock::now();
    work();
    const double whole = elapsed();
    after_stop();
    return {.nanoseconds = whole, .split_ns = split_};
  }

  void split() override { split_ = elapsed(); }

 private:
  double elapsed() const { return std::chrono::duration<double, std::nano>(Clock::now() - start_).count(); }

  Clock::time_point start_;
  std::optional<double> split_;
};

}  // namespace

std::unique_ptr<Stopwatch> make_stopwatch(Device& device) {
  return device.is_gpu() ? make_gpu_stopwatch(device) : std::make_unique<CpuStopwatch>();
}

}  // namespace rowbench::suite
