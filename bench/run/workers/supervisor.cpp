#include "bench/run/workers/supervisor.hpp"

#include <fmt/format.h>

#include <csignal>

namespace rowbench::suite {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

void note(int signal) { caught_signal = signal; }

Outcome await_outcome(Worker& worker, double time_limit) {
  const Clock::time_point start = Clock::now();
  while (Clock::now() - start < std::chrono::duration<double>(time_limit)) {
    const std::optional<Outcome> outcome = worker.receive(std::chrono::milliseconds(100));
    throw_if_interrupted();
    if (outcome) return *outcome;
  }
  return {Outcome::Status::failed, fmt::format("no answer within the time limit of {} s", time_limit), true,
          time_limit};
}

}  // namespace

InterruptionTrap::InterruptionTrap()
    : on_interrupt_(std::signal(SIGINT, note)), on_terminate_(std::signal(SIGTERM, note)) {}

InterruptionTrap::~InterruptionTrap() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_terminate_);
}

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted{caught_signal};
}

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

void supervise_in_two_lanes(std::size_t count, const std::function<bool(std::size_t)>& is_in_second,
                            const std::function<Jobs(const std::vector<std::size_t>&)>& jobs_of,
                            double time_limit, const OutcomeSink& record) {
  std::vector<std::size_t> of_first, of_second;
  for (std::size_t job = 0; job < count; ++job) (is_in_second(job) ? of_second : of_first).push_back(job);
  const InterruptionTrap trap;
  Lane first(of_first.size(), jobs_of(of_first), time_limit),
      second(of_second.size(), jobs_of(of_second), time_limit);
  for (std::size_t job = 0; job < count; ++job) record((is_in_second(job) ? second : first).next());
}

Outcome supervise_one(const std::function<std::string()>& job, const Supervision& supervision) {
  Outcome result;
  supervise(
      1, [&](std::size_t, const OutcomeSink& sink) { sink(outcome_of(job)); }, supervision,
      [&](const Outcome& outcome) { result = outcome; });
  return result;
}

}  // namespace rowbench::suite
