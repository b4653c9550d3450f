#include "bench/runner/supervisor.hpp"

#include <fmt/format.h>

namespace rowbench::suite {
namespace {

Outcome await_outcome(Worker& worker, double time_limit) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (std::chrono::duration<double>(Clock::now() - start).count() < time_limit) {
    const std::optional<Outcome> outcome = worker.receive(std::chrono::milliseconds(100));
    throw_if_interrupted();
    if (outcome) return *outcome;
  }
  return {Outcome::Status::failed, fmt::format("no answer within the time limit of {} s", time_limit), true,
          time_limit};
}

}  // namespace

Lane::Lane(std::size_t count, Jobs jobs, double time_limit)
    : count_(count), jobs_(std::move(jobs)), time_limit_(time_limit) {
  start_worker();
}

void Lane::start_worker() {
  if (done_ < count_) worker_.emplace([this](const OutcomeSink& sink) { jobs_(done_, sink); });
}

Outcome Lane::next() {
  if (!worker_) start_worker();
  Outcome outcome = await_outcome(*worker_, time_limit_);
  ++done_;
  if (outcome.spoils_process) worker_.reset();
  return outcome;
}

void supervise(std::size_t count, const Jobs& jobs, const Supervision& supervision,
               const OutcomeSink& record) {
  if (supervision.in_process) return jobs(0, record);
  const InterruptionTrap trap;
  Lane lane(count, jobs, supervision.time_limit);
  for (std::size_t job = 0; job < count; ++job) record(lane.next());
}

Outcome supervise_one(const std::function<std::string()>& job, const Supervision& supervision) {
  Outcome result;
  supervise(
      1, [&](std::size_t, const OutcomeSink& sink) { sink(outcome_of(job)); }, supervision,
      [&](const Outcome& outcome) { result = outcome; });
  return result;
}

}  // namespace rowbench::suite
