// The history's error rates, in seeded simulations.
#include <gtest/gtest.h>

#include "bench/analysis/history/history.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/noisy_machine.hpp"

namespace rowbench::suite::test {
namespace {

using namespace analysis;

constexpr int cases = 19;

/// From run `from` on, so many of the cases have that speed.
struct Slowdown {
  int from = 0, cases = 0;
  double speed = 1;
};

Collection nights(NoisyMachine& machine, int runs, Jitter jitter, Slowdown slowdown = {}) {
  Collection collection;
  for (int run = 0; run < runs; ++run) {
    Report& report = collection.reports.emplace_back(made_up_report({}));
    report.labels["commit"] = fmt::format("c{}", run);
    for (int i = 0; i < cases; ++i) {
      const double speed = run >= slowdown.from && i < slowdown.cases ? slowdown.speed : 1;
      report.benchmarks.push_back({.name = std::to_string(i),
                                   .impl = "tuned",
                                   .bytes_per_second = 1e12 * speed / machine.factor(jitter)});
    }
  }
  return collection;
}

TEST(SimulatedHistory, SeldomFindsNoiseSlower) {
  NoisyMachine machine(1);
  for (const Jitter jitter : jitters) {
    for (const int runs : {6, 10, 25, 60}) {
      const std::string what = fmt::format("alarms_{}_runs_{}", runs, jitter.name());
      EXPECT_LE(occurrences(what, 200,
                            [&] { return trace_history(nights(machine, runs, jitter), {}).needs_action(); }),
                4)
          << what;
    }
  }
}

TEST(SimulatedHistory, FailsOneCaseAtHalfSpeedInTheLastTwoRunsOrAllButTheFirstTwo) {
  NoisyMachine machine(2);
  for (const Jitter jitter : jitters) {
    for (const auto& [runs, from] : {std::pair{6, 4}, {20, 18}, {20, 2}, {60, 58}}) {
      const Slowdown slowdown{from, 1, 0.5};
      const std::string what = fmt::format("caught_from_{}_of_{}_{}", from, runs, jitter.name());
      EXPECT_GE(
          occurrences(what, 100,
                      [&, length = runs] {
                        return trace_history(nights(machine, length, jitter, slowdown), {}).needs_action();
                      }),
          99)
          << what;
    }
  }
}

TEST(SimulatedHistory, ShowsAStepAsOneWithItsCommit) {
  NoisyMachine machine(3);
  for (const double deviation : {0.01, 0.02}) {
    for (const auto& [runs, slowed] : {std::pair{6, 1}, {6, cases}, {30, 1}, {30, cases}}) {
      const Slowdown slowdown{runs / 2, slowed, 1 / 1.15};
      const auto is_found = [&] {
        const Collection collection = nights(machine, 2 * slowdown.from, {deviation}, slowdown);
        const History history = trace_history(collection, {.by_commit = true});
        const std::vector<StepGroup> steps = history.events();
        return history.needs_action() && steps.size() == 1 &&
               std::ranges::count(steps[0].suspects, slowdown.from) == 1 &&
               (deviation > 0.01 || steps[0].suspects.size() == 1);
      };
      const std::string what =
          fmt::format("found_{}_cases_{}_runs_{}", slowed, runs, Jitter{deviation}.name());
      const int found = occurrences(what, 100, is_found);
      if (deviation == 0.01 || runs > 6) {
        EXPECT_GE(found, 98) << what;
      }
    }
  }
}

}  // namespace
}  // namespace rowbench::suite::test
