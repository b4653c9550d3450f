#include "bench/run/checking/search.hpp"

#include <fmt/format.h>

#include <iostream>

namespace rowbench::suite {
namespace {

std::string check(const Search& search, const DrawnCase& drawn, Checker& checker) {
  checker.reseed(drawn.seed);
  return (checker.*search.check)(drawn.subject);
}

/// Each smaller shape is tried in a worker of its own, since the failure may be a crash.
Incident shrunk(const Search& search, DrawnCase failing, std::string reason) {
  constexpr double patience = 120;
  CheckOptions options = search.session.check_options();
  options.seed = failing.seed;
  std::cerr << fmt::format("FAILED {} with seed {}: {}\nLooking for a smaller shape.\n",
                           failing.subject.name(), failing.seed, reason);
  const Clock::time_point start = Clock::now();
  failing.subject.workload.shape =
      shrink(*failing.subject.workload.primitive, failing.subject.workload.shape, [&](const Shape& shape) {
        DrawnCase smaller = failing;
        smaller.subject.workload.shape = shape;
        if (seconds_between(start) > patience ||
            !offers(*smaller.subject.implementation, smaller.subject.workload))
          return false;
        const Outcome outcome = supervise_one(
            [&] {
              Checker checker(options);
              return check(search, smaller, checker);
            },
            search.session.supervision());
        if (outcome.status == Outcome::Status::failed) reason = outcome.detail;
        return outcome.status == Outcome::Status::failed;
      });
  return {failing.subject.name(), reason + "\nrepeat with: " + repeat_command(failing.subject, options)};
}

}  // namespace

void Search::run(Tally& tally, CheckFindings& findings) const try {
  struct Done {};
  // `number_of(i)` is that of a lane's case i.
  const auto jobs_of = [&](std::size_t own_count, auto number_of) -> Jobs {
    return [=, this](std::size_t first, const OutcomeSink& sink) {
      Checker checker(session.check_options());
      for (std::size_t i = first; i < own_count; ++i)
        sink(outcome_of([&] { return suite::check(*this, draw(number_of(i)), checker); }));
    };
  };
  std::size_t index = 0;
  Outcome latest;
  const OutcomeSink record = [&](const Outcome& outcome) {
    latest = outcome;
    if (outcome.ends_run) throw InputError(outcome.detail);
    if (outcome.status == Outcome::Status::failed) throw Done{};
    const Case subject = draw(index++).subject;
    tally.count(subject, outcome);
    findings.add(subject, outcome);
    if (!goes_on()) throw Done{};
  };
  try {
    if (!in_two_lanes)
      return supervise(count, jobs_of(count, std::identity{}), session.supervision(), record);
    supervise_in_two_lanes(
        count, [](std::size_t job) { return job % 2 == 1; },
        [&](const std::vector<std::size_t>& jobs) {
          return jobs_of(jobs.size(), [jobs](std::size_t i) { return jobs[i]; });
        },
        session.supervision().time_limit, record);
  } catch (const Done&) {
    if (latest.status == Outcome::Status::failed)
      tally.failed.push_back(shrunk(*this, draw(index), latest.detail));
  }
} catch (const Interrupted& interruption) {
  tally.interruption = interruption;
}

}  // namespace rowbench::suite
