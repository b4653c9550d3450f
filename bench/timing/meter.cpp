#include "bench/timing/meter.hpp"

#include <omp.h>

#include <cmath>

#include "bench/timing/sampler.hpp"
#include "bench/timing/statistics.hpp"

namespace rowbench::suite {
namespace {

constexpr double noisy_spread = 0.05;

double ceiling_of(const Case& subject, const Ceilings& ceilings) {
  if (subject.implementation->processor == Processor::cpu) return ceilings.cpu_copy.value();
  return (subject.workload.primitive->ceiling == Ceiling::read ? ceilings.read : ceilings.copy).value();
}

}  // namespace

Measurement measure(const Case& subject, Checker& checker, const Ceilings& ceilings) {
  Timing timing;
  std::int64_t written = 0;
  checker.check_around(subject, [&](const StagedCall& call, Device& device) {
    timing = take_samples(
        subject.name(), *make_stopwatch(device), [&] { call.launch(); }, [&] { call.rewind(); },
        [&] {
          if (subject.workload.shape.placement.in_place) call.rewind();
        });
    written = checker.trials_of(subject).bytes_written(device);
  });

  const Workload& workload = subject.workload;
  const Implementation& implementation = *subject.implementation;
  TrialCache& trials = checker.trials_of(subject);
  std::int64_t items = 0;
  for (const RowLayout& rows : trials.rows()) items += rows.items();
  const double scale = trials.scale_for(implementation);
  for (double& sample : timing.samples_ns) sample = std::round(sample * scale);
  if (timing.enqueue_ns) timing.enqueue_ns = std::round(*timing.enqueue_ns * scale);

  const double time = median(timing.samples_ns);
  const double rate = static_cast<double>(bytes_read(workload, trials.rows()) + written) / time * 1e9;
  return {.name = subject.name(),
          .primitive = workload.primitive->name,
          .variant = workload.variant->name,
          .type = std::string(name_of(workload.type)),
          .shape = workload.shape.name,
          .impl = implementation.name,
          .real_time = time,
          .samples_ns = timing.samples_ns,
          .spread = spread(timing.samples_ns),
          .bytes_per_second = rate,
          .items_per_second = static_cast<double>(items) / time * 1e9,
          .percent_of_ceiling = 100 * rate / ceiling_of(subject, ceilings),
          .threads = implementation.role == Role::host ? omp_get_max_threads() : 1,
          .extrapolated = trials.runs_on_a_part(implementation),
          .throttled = timing.throttled,
          .noisy = spread(timing.samples_ns) > noisy_spread,
          .enqueue_ns = timing.enqueue_ns};
}

}  // namespace rowbench::suite
