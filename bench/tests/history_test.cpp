#include "bench/analysis/history/history.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "bench/tests/support/made_up_reports.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {
namespace {

using namespace analysis;
using Positions = std::vector<std::size_t>;

Positions steps_in(const std::vector<double>& values, double threshold_percent = 5) {
  Positions positions;
  for (const Step& step : find_changes(values, threshold_percent).steps) positions.push_back(step.at);
  return positions;
}

/// Values near 100. The sum of twelve uniform numbers is about normal, and the same in every standard
/// library.
std::vector<double> noise(std::size_t count, double deviation, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(count, 100 - 6 * deviation);
  for (double& value : values) {
    for (int i = 0; i < 12; ++i) value += deviation * static_cast<double>(random()) / std::mt19937::max();
  }
  return values;
}

void scale(std::vector<double>& values, std::size_t begin, std::size_t end, double factor) {
  for (std::size_t i = begin; i < end; ++i) values[i] *= factor;
}

TEST(Steps, GiveTheirPlaceAndLevels) {
  const std::vector<Step> steps = find_changes({100, 100, 100, 80, 80, 80}, 5).steps;
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0].at, 3);
  EXPECT_NEAR(steps[0].before, 100, 1e-9);
  EXPECT_NEAR(steps[0].after, 80, 1e-9);
}

TEST(Steps, MustReachTheThreshold) {
  EXPECT_EQ(steps_in({100, 100, 100, 96, 96, 96}), Positions{});
  EXPECT_EQ(steps_in({100, 100, 100, 96, 96, 96}, 3), Positions{3});
  EXPECT_EQ(steps_in(std::vector<double>(30, 100), 0), Positions{});
}

TEST(Steps, AreNeverOneOutlierNorTwoBetweenOthers) {
  for (const std::size_t length : {1, 2}) {
    for (std::size_t at = 0; at + length <= 12; ++at) {
      if (length == 2 && (at == 0 || at == 10)) continue;
      std::vector<double> values = noise(12, 0.5, at);
      scale(values, at, at + length, 0.3);
      EXPECT_EQ(steps_in(values), Positions{}) << length << " at " << at;
    }
  }
}

TEST(Steps, AreNotMovedByAnOutlierNearby) {
  EXPECT_EQ(steps_in({100, 100, 100, 100, 100, 50, 100, 80, 80, 80, 80, 80}), Positions{7});
  EXPECT_EQ(steps_in({100, 100, 100, 100, 100, 80, 130, 80, 80, 80, 80, 80}), Positions{5});
}

TEST(Steps, IncludeAShortDipInALongSeries) {
  std::vector<double> values = noise(1000, 1, 1);
  scale(values, 500, 504, 0.8);
  EXPECT_EQ(steps_in(values), (Positions{500, 504}));
}

TEST(Steps, AreFoundInNoise) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::vector<double> values = noise(60, 1, seed);
    scale(values, 20, 60, 0.9);
    scale(values, 45, 60, 1.2);
    EXPECT_EQ(steps_in(values), (Positions{20, 45})) << seed;
  }
}

TEST(Steps, AreNotMadeOfNoiseOrDrift) {
  for (unsigned seed = 0; seed < 100; ++seed) EXPECT_EQ(steps_in(noise(200, 8, seed)), Positions{}) << seed;
  std::vector<double> drift = noise(300, 0.2, 1);
  for (std::size_t i = 0; i < drift.size(); ++i) scale(drift, i, drift.size(), 0.999);
  EXPECT_EQ(steps_in(drift), Positions{});
}

Positions range_of(const std::vector<double>& values) {
  const Step step = find_changes(values, 5).steps.at(0);
  return {step.earliest, step.latest};
}

TEST(Steps, HaveTheRangeThatTheValuesSupport) {
  EXPECT_EQ(range_of({100, 100, 100, 100, 100, 80, 80, 80, 80}), (Positions{5, 5}));
  for (const double outlier : {50, 65, 90, 130}) {
    EXPECT_EQ(range_of({100, 100, 100, 100, 100, outlier, 80, 80, 80, 80}), (Positions{5, 6})) << outlier;
  }
  EXPECT_EQ(range_of({100, 100, 100, 100, 100, 80, 100, 80, 80, 80, 80}), (Positions{5, 7}));
}

std::vector<double> drifting(std::size_t count, double percent_a_run, unsigned seed) {
  std::vector<double> values = noise(count, 0.5, seed);
  for (std::size_t i = 1; i < count; ++i) scale(values, i, count, 1 + percent_a_run / 100);
  return values;
}

TEST(Drifts, AreNeverStepsAndHaveTheirWholeSize) {
  for (const auto& [count, percent] : {std::pair{60, -0.3}, {30, -1}, {30, 1}, {12, -3}}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const std::vector<double> values = drifting(count, percent, seed);
      EXPECT_EQ(steps_in(values), Positions{}) << percent << ' ' << seed;
      const std::vector<Drift> drifts = find_changes(values, 5).drifts;
      ASSERT_EQ(drifts.size(), 1) << percent << ' ' << seed;
      EXPECT_NEAR(drifts[0].ratio(), std::pow(1 + percent / 100, count - 1), 0.02);
    }
  }
}

TEST(Drifts, LeaveAStepWithinThemItsPlaceAndSize) {
  std::vector<double> values = drifting(40, -1, 1);
  scale(values, 20, 40, 0.85);
  const std::vector<Step> steps = find_changes(values, 5).steps;
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0].at, 20);
  EXPECT_NEAR(steps[0].ratio(), 0.85, 0.02);
  EXPECT_EQ(find_changes(values, 5).drifts.size(), 2);
}

TEST(Drifts, AndDropsAreNotMadeOfNoise) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const std::vector<double> values = noise(100, seed % 2 == 0 ? 2 : 8, seed);
    EXPECT_EQ(find_changes(values, 5).drifts.size(), 0) << seed;
    EXPECT_FALSE(find_changes(values, 5).drop) << seed;
  }
}

/// Twelve days, of which the last five have a new driver and a slower first case.
Collection slowed_by_a_driver() {
  Collection collection;
  for (int day = 1; day <= 12; ++day) {
    Report& report = collection.reports.emplace_back(made_up_run("node1", day));
    if (day < 8) continue;
    report.device->driver = "580";
    report.benchmarks.front().bytes_per_second /= 2;
  }
  return collection;
}

TEST(History, ListsEachStepWithWhatChanged) {
  const Collection collection = slowed_by_a_driver();
  EXPECT_EQ(describe(trace_history(collection, {})),
            "STEP at 2026-01-08 03:00\n"
            "  Driver from 570 to 580\n"
            "  scan/inclusive_sum/f32/1000000x10/tuned  -50.0%  1800 GB/s  ->  900 GB/s\n"
            "12 runs: 1 lasting step, 1 slower and 0 faster\n");
}

TEST(History, KeepsItsPlaceAcrossRunsThatLackACase) {
  Collection collection = slowed_by_a_driver();
  Report& failed = collection.reports[2];
  failed.failed.push_back({failed.benchmarks.front().name, "wrong"});
  failed.benchmarks.erase(failed.benchmarks.begin());

  const Timeline trend = trace_history(collection, {}).cases.front();
  EXPECT_EQ(trend.failures, Positions{2});
  ASSERT_EQ(trend.steps.size(), 1);
  EXPECT_EQ(trend.moments[trend.steps.front().at], 7);
}

TEST(History, ByCommitTakesTheMedianOfEachCommitsRuns) {
  Collection collection;
  for (const auto& [commit, speed] : {std::pair{"b", 1.0}, {"a", 0.5}, {"b", 0.1}, {"b", 0.9}}) {
    collection.reports.emplace_back(made_up_run("node1", 1, speed)).labels["commit"] = commit;
  }
  const History history = trace_history(collection, {.by_commit = true});
  ASSERT_EQ(history.moments.size(), 2);
  EXPECT_EQ(history.moments.front().name, "b");
  EXPECT_EQ(history.ceilings.front().rates, (std::vector{1800e9, 1000e9}));
  EXPECT_EQ(summarise(history), "2 commits: it takes 6 to tell a step from an outlier");
}

TEST(History, IsOfOneModel) {
  Collection collection{{made_up_run("node1"), made_up_run("node2")}};
  EXPECT_EQ(trace_history(collection, {}).moments.size(), 2);
  collection.reports.back().device->name = "Model B";
  EXPECT_THROW(trace_history(collection, {}), InputError);
}

}  // namespace
}  // namespace rowbench::suite::test
