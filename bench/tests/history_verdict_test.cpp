// What a history says of its runs. history_test.cpp tests how it finds their changes.
#include <gmock/gmock.h>

#include "bench/analysis/history/history.hpp"
#include "bench/tests/support/made_up_reports.hpp"

namespace rowbench::suite::test {
namespace {

using namespace analysis;
using testing::AllOf;
using testing::HasSubstr;
using State = History::State;

Collection days_at(const std::vector<double>& speeds) {
  Collection collection;
  for (const double speed : speeds) {
    const int day = static_cast<int>(collection.reports.size()) + 1;
    collection.reports.emplace_back(made_up_run("node1", day, speed)).labels["commit"] =
        fmt::format("c{}", day);
  }
  return collection;
}

State verdict_of(const Collection& collection) { return trace_history(collection, {}).verdict(); }

TEST(History, HasAWordForWhereItsSpeedStands) {
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 1, 1})), State::too_few_runs);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 1, 0.5, 1})), State::steady);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 1, 1, 0.5})), State::suspect);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 1, 0.5, 0.5})), State::slower);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 1, 1, 1, 1, 1, 0.5, 0.3})), State::slower);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 0.5, 0.5, 1})), State::steady);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 0.5, 0.5, 0.5})), State::slower);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 2, 2, 2})), State::faster);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 2, 2, 2, 1.5, 1.5, 1.5})), State::slower);
  EXPECT_EQ(verdict_of(days_at({1, 1, 1, 0.5, 0.5, 0.5, 1, 1, 1})), State::recovered);

  const Collection drift = days_at({1, 0.99, 0.98, 0.97, 0.96, 0.95, 0.94, 0.93, 0.92, 0.91, 0.9});
  EXPECT_EQ(verdict_of(drift), State::slower);
  EXPECT_THAT(describe(trace_history(drift, {})),
              AllOf(testing::StartsWith("DRIFT\n  Copy ceiling"),
                    HasSubstr("from 2026-01-01 03:00 to 2026-01-11 03:00"),
                    HasSubstr("no lasting step of 5% or more; 8 drifts, 8 slower and 0 faster; 12 changes of "
                              "peers and baselines, not counted\n")));
}

TEST(History, CountsPeersOnlyWhereNothingElseRan) {
  Collection collection = days_at({1, 1, 1, 1, 1, 1});
  for (const int day : {3, 4, 5}) collection.reports[day].benchmarks[1].bytes_per_second /= 2;
  EXPECT_EQ(verdict_of(collection), State::steady);
  for (Report& report : collection.reports) report.benchmarks = {report.benchmarks[1]};
  EXPECT_EQ(verdict_of(collection), State::slower);
}

TEST(History, IsNotSteadyOnCasesThatAreNoLongerMeasured) {
  Collection collection = days_at(std::vector<double>(6, 1));
  Report& other = collection.reports.emplace_back(made_up_run("node1", 26));
  other.suite = "quick";
  for (Measurement& m : other.benchmarks) m.name += "_new";
  EXPECT_EQ(verdict_of(collection), State::too_few_runs);
}

TEST(History, TakesAnUntestedGpuAsIncomplete) {
  Collection collection = days_at(std::vector<double>(6, 1));
  Report& latest = collection.reports.back();
  latest.health = {.verdict = "UNTESTED"};
  latest.verdict = "fail";
  EXPECT_EQ(verdict_of(collection), State::incomplete);
}

TEST(History, IsNotSteadyUnlessItsLatestRunWasWhole) {
  const auto expect = [](State verdict, const std::string& detail, void (*spoil)(Report&)) {
    Collection collection = days_at(std::vector<double>(8, 1));
    spoil(collection.reports.back());
    const History history = trace_history(collection, {});
    EXPECT_EQ(history.verdict(), verdict) << detail;
    EXPECT_TRUE(history.needs_action()) << detail;
    EXPECT_THAT(describe(history),
                AllOf(HasSubstr("2026-01-08 03:00\n  " + detail), HasSubstr("; the latest run ")));

    // A pass mends it, but not a pass of another suite.
    collection.reports.emplace_back(made_up_run("node1", 9)).suite = "quick";
    EXPECT_EQ(verdict_of(collection), verdict) << detail;
    collection.reports.push_back(made_up_run("node1", 10));
    EXPECT_EQ(verdict_of(collection), State::steady) << detail;
    EXPECT_THAT(summarise(trace_history(collection, {})), HasSubstr("; 1 earlier run ")) << detail;
  };
  expect(State::failing, "a/case: wrong", [](Report& r) { r.failed = {{"a/case", "wrong"}}; });
  expect(State::failing, "no case ran", [](Report& r) { r.benchmarks.clear(), r.verdict = "fail"; });
  expect(State::incomplete, "the run stopped after 24 cases", [](Report& r) { r.complete = false; });
  expect(State::incomplete, "no GPU code ran", [](Report& r) { r.device.reset(), r.verdict = "cpu_only"; });
  expect(State::incomplete, "it measured only 1 of 24 cases", [](Report& r) { r.benchmarks.resize(1); });
  expect(State::incomplete, "it skipped 1 case", [](Report& r) {
    r.skipped = {{r.benchmarks.back().name, "no memory"}};
    r.benchmarks.pop_back();
  });
}

TEST(History, CountsItsDisturbedRuns) {
  Collection collection = days_at(std::vector<double>(8, 1));
  collection.reports.front().telemetry = {.uuid = "GPU-node1"};
  collection.reports.back().telemetry = {.other_processes = {{{7, "train.py"}}}};
  EXPECT_THAT(summarise(trace_history(collection, {})),
              testing::EndsWith("; 1 run with another process on the GPU"));
}

TEST(History, AfterAGapNamesEveryCommitThatMayBeTheCause) {
  Collection collection = days_at({1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.5});
  for (const int lacking : {4, 5})
    collection.reports[lacking].benchmarks.clear(), collection.reports[lacking].ceilings = {};
  EXPECT_THAT(describe(trace_history(collection, {.by_commit = true})),
              HasSubstr("STEP at one of 3 commits, from c5 to c7\n  Label commit from c4 to c7\n"));
}

TEST(History, ForgetsTheDropOfACaseThatIsNoLongerMeasured) {
  Collection collection = days_at(std::vector<double>(8, 1));
  collection.reports[6].benchmarks.back().bytes_per_second /= 2;
  collection.reports[7].benchmarks.pop_back();
  EXPECT_EQ(summarise(trace_history(collection, {})),
            "8 runs: no lasting step of 5% or more; 1 case no longer measured");
}

TEST(History, SaysHowOldItIs) {
  const Collection collection = days_at({1});
  EXPECT_THAT(summarise(trace_history(collection, {.now = parse_date("2028-01-01T03:00:00Z")})),
              HasSubstr("; the newest report is 730 days old"));
}

TEST(History, OfOneGpuMayHoldARunWithoutIt) {
  Collection collection = days_at(std::vector<double>(8, 1));
  Report& cpu_only = collection.reports[3];
  cpu_only.device.reset();
  cpu_only.verdict = "cpu_only";
  for (const char* host : {"node1", "laptop"}) {
    cpu_only.context.host_name = host;
    EXPECT_TRUE(is_of_one_device(collection.reports));
    EXPECT_EQ(verdict_of(collection), State::steady);
  }
  EXPECT_FALSE(is_of_one_device({collection.reports[0], cpu_only}));
}

TEST(Dates, AreInstants) {
  for (const char* date :
       {"2026-01-01T03:00:00+00:00", "2025-12-31T19:00:00-08:00", "2026-01-01T08:30:00+0530",
        "2026-01-01T03:00:00.25Z", "2026-01-01 03:00:00", "2026/01/01-03:00:00"}) {
    EXPECT_EQ(parse_date(date), 1767236400) << date;
  }
  for (const char* other : {"", "yesterday", "2026-13-01", "2026-01-01T03:00:00 or so"})
    EXPECT_FALSE(parse_date(other)) << other;
}

}  // namespace
}  // namespace rowbench::suite::test
