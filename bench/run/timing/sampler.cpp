#include "bench/run/timing/sampler.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "bench/qualify/telemetry/nvml.hpp"
#include "bench/util/statistics.hpp"

namespace rowbench::suite {
namespace {

/// Odd, so that the median is a sample.
int sample_count(double warm_up_ns, double most) {
  constexpr double budget_ns = 30e6, fewest = 3;
  return static_cast<int>(std::clamp(budget_ns / warm_up_ns, fewest, std::max(most, fewest))) | 1;
}

/// Google Benchmark takes its defaults from BENCHMARK_* variables, which may be meant for another program.
/// These would make it run nothing, launch more often than was asked, write a file or exit.
void override_environment() {
  static std::array<std::string, 12> words{"rowbench",
                                           "--benchmark_list_tests=false",
                                           "--benchmark_dry_run=false",
                                           "--benchmark_min_warmup_time=0",
                                           "--benchmark_enable_random_interleaving=false",
                                           "--benchmark_perf_counters=",
                                           "--benchmark_out=",
                                           "--benchmark_out_format=json",
                                           "--benchmark_format=console",
                                           "--benchmark_color=false",
                                           "--benchmark_time_unit=ns",
                                           "--v=0"};
  std::array<char*, words.size() + 1> arguments{};
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  int count = words.size();
  benchmark::Initialize(&count, arguments.data());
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

Timing take_samples(const std::string& name, const TakeSample& take, int most, std::optional<int> exactly) {
  [[maybe_unused]] static const bool once = (override_environment(), true);
  const int count = exactly.value_or(sample_count(take(0, 0).nanoseconds, most));

  // Errors go round Google Benchmark: 1.7 crashes if only some repetitions report one.
  std::exception_ptr error;
  std::vector<double> clock_shares, enqueue_times, split_times;
  std::map<std::string, int> samples_held_by;
  int slowed = 0;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        const Sample sample = error ? Sample{} : take(static_cast<int>(clock_shares.size()) + 1, count);
        state.SetIterationTime(sample.nanoseconds / 1e9);
        clock_shares.push_back(sample.clock_share);
        const std::vector<Telemetry::ClockCause> causes = clock_causes_in(sample.clock_reasons);
        for (const Telemetry::ClockCause& cause : causes) ++samples_held_by[cause.name];
        slowed += std::ranges::any_of(causes, &Telemetry::ClockCause::is_slowdown) ? 1 : 0;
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
  if (timing.samples_ns.empty()) throw std::runtime_error("Google Benchmark ran nothing");
  timing.throttled = 2 * slowed > count;
  timing.clock_share = median(clock_shares);
  for (const auto& [cause, samples] : samples_held_by) {
    if (2 * samples > count)
      timing.clock_cause = timing.clock_cause ? *timing.clock_cause + " and " + cause : cause;
  }
  if (!enqueue_times.empty()) timing.enqueue_ns = median(enqueue_times);
  if (std::ssize(split_times) == count) timing.split_ns = median(split_times);
  return timing;
}

}  // namespace rowbench::suite
