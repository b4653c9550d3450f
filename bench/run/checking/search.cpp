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
  const Jobs jobs = [&](std::size_t first, const OutcomeSink& sink) {
    Checker checker(session.check_options());
    for (std::size_t i = first; i < count; ++i)
      sink(outcome_of([&] { return suite::check(*this, draw(i), checker); }));
  };
  std::size_t index = 0;
  Outcome latest;
  try {
    supervise(count, jobs, session.supervision(), [&](const Outcome& outcome) {
      latest = outcome;
      if (outcome.ends_run) throw InputError(outcome.detail);
      if (outcome.status == Outcome::Status::failed) throw Done{};
      const Case subject = draw(index++).subject;
      tally.count(subject, outcome);
      findings.add(subject, outcome);
      if (!goes_on()) throw Done{};
    });
  } catch (const Done&) {
    if (latest.status == Outcome::Status::failed)
      tally.failed.push_back(shrunk(*this, draw(index), latest.detail));
  }
} catch (const Interrupted& interruption) {
  tally.interruption = interruption;
}

}  // namespace rowbench::suite
