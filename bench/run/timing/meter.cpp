#include "bench/run/timing/meter.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <cmath>

#include "bench/run/timing/ceilings.hpp"
#include "bench/run/timing/sampler.hpp"
#include "bench/util/statistics.hpp"

namespace rowbench::suite {
namespace {

constexpr double notable_cached_share = 0.1, outlier_factor = 1.5;

/// Checking a launch costs many times what the launch does, so a large case gets fewer.
int affordable_samples(const Workload& workload, const Device& device) {
  const std::int64_t budget = std::int64_t{device.is_gpu() ? 12288 : 16} << 20,
                     fewest = device.is_gpu() ? 7 : 3;
  return static_cast<int>(std::clamp<std::int64_t>(budget / (footprint(workload) + 1), fewest, most_samples));
}

/// No right implementation is quicker: what it must read, and what it must write beyond L2, at the memory's
/// peak.
double least_possible_ns(const Workload& workload, TrialCache& trials, Device& device,
                         const Ceilings& ceilings) {
  constexpr double per_core = 1e12;  // Beyond any first-level cache.
  const double peak = device.is_gpu() ? ceilings.theoretical.value_or(1.5 * ceilings.read.value())
                                      : per_core * omp_get_num_procs();
  std::int64_t read = workload.variant->reads_every_item ? trials.bytes_read() : 0;
  if (workload.shape.timing != Shape::Timing::cold)
    read = std::max<std::int64_t>(read - device.cache_bytes(), 0);
  return 1e9 *
         static_cast<double>(read +
                             std::max<std::int64_t>(trials.bytes_written(device) - device.cache_bytes(), 0)) /
         peak;
}

/// The timed launches of one case.
class TimedLaunches {
 public:
  TimedLaunches(const Case& subject, Device& device, double least_ns)
      : subject_(subject), stopwatch_(make_stopwatch(device)), least_ns_(least_ns) {
    stopwatch_->flushes_l2 = subject.workload.shape.timing == Shape::Timing::cold;
  }

  Sample take(StagedCall& call, Device& device) {
    const Watch& watch = latest_.emplace(call.watch());
    const bool times_finish = call.has_finish() && !subject_.implementation->has_free_finish;
    stopwatch_->gives_head_start = !call.prepares_afresh();
    stopwatch_->before_start = [&] {
      if (!call.is_in_place()) watch.mark_start();
    };
    stopwatch_->after_stop = [&] {
      device.release();
      if (!times_finish) call.finish_unawaited();
      watch.mark_end();
    };
    if (!launch_) launch_ = launcher_of(call, device);
    device.unpin_cache();
    watch.arm();
    call.hold();
    call.deliver();
    Sample sample = stopwatch_->time([&] {
      launch_();
      if (!times_finish) return;
      stopwatch_->split();
      call.finish_unawaited();
    });
    watch.judge();
    pins_cache_ |= device.unpin_cache();
    if (sample.split_ns < least_ns_) sample.split_ns.reset();  // Then `finish` did some of the work.
    if (sample.nanoseconds >= least_ns_) return sample;
    call.verify();
    throw WrongResult(
        fmt::format("it took {:.0f} ns, and the memory cannot deliver its data in under {:.0f}: is some of "
                    "the work done outside the call?",
                    sample.nanoseconds, least_ns_));
  }

  /// On the CPU nothing holds a stray thread back, so it may end just in time for its results to be verified.
  void require_unchanged(const Device& device) const {
    if (!device.is_gpu() && latest_->has_changed_since_end()) throw StrayWork::late(device);
  }

  bool pins_cache() const { return pins_cache_; }
  std::optional<double> rated_mhz() const { return stopwatch_->rated_mhz(); }

 private:
  std::function<void()> launcher_of(StagedCall& call, Device& device) const try {
    const auto launch = [&call] { call.launch(); };
    if (subject_.workload.shape.timing != Shape::Timing::graph) return launch;
    if (!device.is_gpu() || call.prepares_afresh())
      throw Skip("it has no launch that a CUDA graph could replay");
    return device.capture(launch);
  } catch (const WrongResult& uncaptured) {
    throw Skip(uncaptured.what());
  }

  const Case& subject_;
  std::function<void()> launch_;
  std::unique_ptr<Stopwatch> stopwatch_;
  std::optional<Watch> latest_;
  double least_ns_;
  bool pins_cache_ = false;
};

/// A user's code may set OpenMP's thread count for itself. Any other case gets the one that the worker began
/// with.
class ThreadCount {
 public:
  explicit ThreadCount(Role role) : is_users_(role == Role::user) {
    static const int first = before_;
    if (!is_users_) omp_set_num_threads(first);
  }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount() {
    if (!is_users_) omp_set_num_threads(before_);
  }

 private:
  bool is_users_;
  int before_ = omp_get_max_threads();
};

std::optional<bool> mark_if(bool holds) { return holds ? std::optional(true) : std::nullopt; }

}  // namespace

double gpu_ceiling_of(const Workload& workload, const Ceilings& ceilings) {
  return (workload.primitive->ceiling == Ceiling::read ? ceilings.read : ceilings.copy).value();
}

Measurement measurement_of(const Case& subject, const std::vector<double>& samples_ns, std::int64_t bytes,
                           std::int64_t items, double ceiling) {
  const Workload& workload = subject.workload;
  const double time = median(samples_ns), rate = static_cast<double>(bytes) / time * 1e9;
  return {.name = subject.name(),
          .primitive = workload.primitive->name,
          .variant = workload.variant->name,
          .type = std::string(name_of(workload.type)),
          .shape = workload.shape.name,
          .impl = subject.implementation->name,
          .real_time = time,
          .samples_ns = samples_ns,
          .spread = spread(samples_ns),
          .bytes_per_second = rate,
          .items_per_second = static_cast<double>(items) / time * 1e9,
          .percent_of_ceiling = 100 * rate / ceiling,
          .noisy = spread(samples_ns) > noisy_spread,
          .processor = subject.implementation->processor == Processor::cpu ? "cpu" : "gpu"};
}

void check_before_timing(const Case& subject, Checker& checker) {
  const ThreadCount threads(subject.implementation->role);
  if (subject.implementation->role == Role::user) checker.check(subject);
}

Measurement measure(const Case& subject, Checker& checker, const Ceilings& ceilings,
                    std::optional<int> samples, bool beside_a_copy) {
  const Workload& workload = subject.workload;
  const Implementation& implementation = *subject.implementation;
  const ThreadCount threads(implementation.role);
  TrialCache& trials = checker.trials_of(subject);
  Timing timing;
  std::int64_t written = 0, cached = 0;
  bool pins_cache = false;
  std::optional<double> rated_mhz, copy_rate;
  const bool afresh = checker.check_launches(subject, [&](const Checker::NextLaunch& next, Device& device) {
    written = trials.bytes_written(device);
    cached = std::min(written, device.cache_bytes());
    TimedLaunches launches(
        subject, device,
        trials.runs_on_a_part(implementation) ? 0 : least_possible_ns(workload, trials, device, ceilings));
    const auto take = [&](int number, int count) {
      Sample sample;
      next(number == 0 ? "warming up" : fmt::format("timed launch {} of {}", number, count),
           [&](StagedCall& call) { sample = launches.take(call, device); });
      launches.require_unchanged(device);
      return sample;
    };
    timing = take_samples(subject.name(), take, affordable_samples(workload, device), samples);
    pins_cache = launches.pins_cache();
    rated_mhz = launches.rated_mhz();
    if (beside_a_copy && device.is_gpu())
      copy_rate = (workload.primitive->ceiling == Ceiling::read ? measure_gpu_read : measure_gpu_copy)(
          device, trials.bytes_read() + written);
  });

  std::int64_t items = 0;
  for (const RowLayout& rows : trials.rows()) items += rows.items();
  const double scale = trials.scale_for(implementation);
  for (double& sample : timing.samples_ns) sample = std::round(sample * scale);
  if (timing.enqueue_ns) timing.enqueue_ns = std::round(*timing.enqueue_ns * scale);

  const std::int64_t bytes = trials.bytes_read() + written;
  const double ceiling = implementation.processor == Processor::cpu ? ceilings.cpu_copy.value()
                                                                    : gpu_ceiling_of(workload, ceilings);
  Measurement m = measurement_of(subject, timing.samples_ns, bytes, items, ceiling);
  const auto [fastest, slowest] = std::ranges::minmax(timing.samples_ns);
  if (implementation.role == Role::host) m.threads = omp_get_max_threads();
  m.extrapolated = trials.runs_on_a_part(implementation);
  m.throttled = timing.throttled;
  m.enqueue_ns = timing.enqueue_ns;
  if (timing.split_ns) m.launch_ns = std::round(*timing.split_ns * scale);
  m.prepared_each_sample = mark_if(afresh);
  m.output_in_l2 = mark_if(static_cast<double>(cached) > notable_cached_share * static_cast<double>(bytes));
  m.pins_l2 = mark_if(pins_cache);
  m.has_outlier = mark_if(slowest > outlier_factor * m.real_time || outlier_factor * fastest < m.real_time);
  if (rated_mhz) m.sm_mhz = std::round(timing.clock_share * *rated_mhz);
  m.clock_cause = timing.clock_cause;
  if (copy_rate)
    (workload.primitive->ceiling == Ceiling::read ? m.percent_of_read : m.percent_of_copy) =
        100 * m.bytes_per_second / *copy_rate;
  return m;
}

}  // namespace rowbench::suite
