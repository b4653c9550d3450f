#include "bench/timing/sampler.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "bench/timing/statistics.hpp"

namespace rowbench::suite {
namespace {

/// Odd, so that the median is a sample.
int sample_count(double warm_up_ns, double most) {
  constexpr double budget_ns = 30e6, fewest = 3;
  return static_cast<int>(std::clamp(budget_ns / warm_up_ns, fewest, std::max(most, fewest))) | 1;
}

class SampleCollector : public benchmark::BenchmarkReporter {
 public:
  explicit SampleCollector(std::vector<double>& samples_ns) : samples_ns_(samples_ns) {}

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      samples_ns_.push_back(std::max(1.0, std::round(run.real_accumulated_time * 1e9)));
    }
  }

 private:
  std::vector<double>& samples_ns_;
};

}  // namespace

Timing take_samples(const std::string& name, const TakeSample& take, int most) {
  const int count = sample_count(take(0, 0).nanoseconds, most);

  // Errors go round Google Benchmark: 1.7 crashes if only some repetitions report one.
  std::exception_ptr error;
  std::vector<double> clock_shares, enqueue_times, split_times;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        const Sample sample = error ? Sample{} : take(static_cast<int>(clock_shares.size()) + 1, count);
        state.SetIterationTime(sample.nanoseconds / 1e9);
        clock_shares.push_back(sample.clock_share);
        if (sample.enqueue_ns) enqueue_times.push_back(*sample.enqueue_ns);
        if (sample.split_ns) split_times.push_back(*sample.split_ns);
      } catch (...) {
        error = std::current_exception();
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(count)
      ->ReportAggregatesOnly(false);

  Timing timing;
  SampleCollector collector(timing.samples_ns);
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (error) std::rethrow_exception(error);
  if (timing.samples_ns.empty())
    throw std::runtime_error("Google Benchmark ran nothing; unset BENCHMARK_* variables");
  timing.throttled = median(clock_shares) < 0.9;
  if (!enqueue_times.empty()) timing.enqueue_ns = median(enqueue_times);
  if (!split_times.empty()) timing.split_ns = median(split_times);
  return timing;
}

}  // namespace rowbench::suite
