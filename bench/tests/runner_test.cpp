#include <gmock/gmock.h>
#include <unistd.h>

#include <sstream>
#include <thread>

#include "bench/cases/selection.hpp"
#include "bench/run/benchmark_run.hpp"
#include "bench/run/progress.hpp"
#include "bench/run/timing/meter.hpp"
#include "bench/run/timing/sampler.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/util/statistics.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Statistics, InterpolatesBetweenSortedValues) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
  EXPECT_DOUBLE_EQ(spread({50, 10, 40, 20, 30}), 20.0 / 30);
}

/// Each sample takes a step longer than the last.
class ScriptedStopwatch : public Stopwatch {
 public:
  ScriptedStopwatch(double step_ns, double clock_share, std::uint64_t reasons = 0)
      : step_ns_(step_ns), clock_share_(clock_share), reasons_(reasons) {}

  Sample time(const std::function<void()>& work) override {
    work();
    return {.nanoseconds = ++count_ * step_ns_, .clock_share = clock_share_, .clock_reasons = reasons_};
  }

 private:
  double step_ns_, clock_share_;
  std::uint64_t reasons_;
  int count_ = 0;
};

TEST(Sampler, LeavesOutTheWarmUpAndTakesFewSamplesOfSlowWork) {
  ScriptedStopwatch slow(1e9, 1), fast(1e3, 1);
  EXPECT_THAT(take_samples("slow", slow, [] {}).samples_ns, ElementsAre(2e9, 3e9, 4e9));
  EXPECT_EQ(take_samples("fast", fast, [] {}).samples_ns.size(), 21);
}

TEST(Sampler, FlagsASlowdownButNotAPowerCapAndKeepsTheSamples) {
  ScriptedStopwatch hot(1e9, 0.95, 0x24), capped(1e9, 0.6, 0x4);
  const Timing slowed = take_samples("hot", hot, [] {}), normal = take_samples("capped", capped, [] {});
  EXPECT_TRUE(slowed.throttled);
  EXPECT_EQ(slowed.clock_cause, "power cap and thermal slowdown");
  EXPECT_EQ(slowed.samples_ns.size(), 3);
  EXPECT_FALSE(normal.throttled);
  EXPECT_EQ(normal.clock_cause, "power cap");
  EXPECT_EQ(normal.clock_share, 0.6);
}

TEST(Lane, RunsAheadOfItsReaderAndGoesOnAfterACrash) {
  const test::Sandbox folder;
  Lane lane(
      3,
      [&](std::size_t first, const OutcomeSink& sink) {
        for (std::size_t job = first; job < 3; ++job) {
          folder.write(std::to_string(job), "");
          if (job == 1) std::abort();
          sink({.detail = std::to_string(job), .seconds = 2});
        }
      },
      60);
  while (!std::filesystem::exists(folder.path("1"))) usleep(1000);
  EXPECT_EQ(lane.next().seconds, 2);
  EXPECT_THAT(lane.next().detail, HasSubstr("crashed"));
  EXPECT_EQ(lane.next().detail, "2");
}

TEST(Sampler, RethrowsAnErrorInTheFirstRepetition) {
  ScriptedStopwatch stopwatch(1e3, 1);
  int launches = 0;
  const auto work = [&] {
    if (++launches == 2) throw GpuError("fault");
  };
  EXPECT_THROW(take_samples("faulty", stopwatch, work), GpuError);
}

TEST(Meter, ExtrapolatesTheReferenceOnlyWhereItRanAPart) {
  const Catalog catalog = Catalog::built_in();
  const Selection selection{
      .primitives = {"scan"}, .shapes = {"9x9", "8192x1024"}, .implementations = {"reference"}};
  const std::vector<Case> cases = select_cases(catalog, selection, Purpose::timing);
  Checker checker({});
  EXPECT_FALSE(measure(cases[0], checker, {.cpu_copy = 1e9}).extrapolated);
  EXPECT_TRUE(measure(cases[1], checker, {.cpu_copy = 1e9}).extrapolated);
  EXPECT_EQ(checker.trials_of(cases[1]).scale_for(*cases[1].implementation), 2);
}

TEST(Verdict, PassesOnlyWhereGpuCodeRanAndNothingFailed) {
  const DeviceInfo gpu{.name = "G"};
  EXPECT_EQ(judge({.passed = 3, .passed_on_gpu = 1}, gpu).line,
            "PASS: 3 cases verified on G, 0 failed, 0 skipped");
  EXPECT_EQ(judge({.passed = 3, .skipped = {{"a", "too large"}}}, gpu).word, "cpu_only");
  EXPECT_EQ(judge({.passed = 3, .passed_on_gpu = 3, .failed = {{"a", "wrong"}}}, gpu).exit_code, 1);
  EXPECT_EQ(judge({.skipped = {{"a", "too large"}}}, gpu).exit_code, 2);
}

TEST(Meter, NamesTheLaunchThatIsWrongAndKeepsAnOutlierVisible) {
  const Catalog catalog = Catalog::built_in();
  const Workload workload =
      select_cases(catalog, {.primitives = {"scan"}, .shapes = {"4x50"}}, Purpose::timing).front().workload;
  const auto measure_with = [&](const std::function<void(const Arguments&)>& in_third) {
    Implementation subject{.name = "subject", .processor = Processor::cpu};
    int launches = 0;
    subject.provide_direct("inclusive_sum", Types<float>{}, [&](auto, const Arguments& a, Stream) {
      workload.variant->reference.at(Type::f32)(a, a.rows().all());
      if (launches++ == 3) in_third(a);
    });
    Checker checker({});
    return measure({workload, &subject}, checker, {.cpu_copy = 1e9});
  };
  EXPECT_THAT([&] { measure_with([](const Arguments& a) { a.output<float>()[57] += 1; }); },
              testing::ThrowsMessage<WrongResult>(
                  testing::ContainsRegex("^timed launch 3 of [0-9]+: output 'out', row 1, column 7")));
  EXPECT_TRUE(measure_with([](const Arguments&) { usleep(200'000); }).has_outlier);
}

TEST(Meter, TimesAFinishAndGivesNoImpossibleTimeWithoutIt) {
  const Catalog catalog = Catalog::built_in();
  // The least possible time falls with each core, and must stay far above that of an empty call.
  const std::string shape = std::to_string(2000 * std::thread::hardware_concurrency()) + "x1000";
  const Workload workload =
      select_cases(catalog, {.primitives = {"scan"}, .shapes = {shape}}, Purpose::timing).front().workload;
  const auto measure_with = [&](bool works_in_finish) {
    Implementation subject{.name = "subject", .processor = Processor::cpu};
    subject.provide("inclusive_sum", Types<float>{}, [&](auto, const Arguments& a) {
      Call call{[&](Stream) { workload.variant->reference.at(Type::f32)(a, a.rows().all()); }, [](Stream) {}};
      if (works_in_finish) std::swap(call.launch, call.finish);
      return call;
    });
    Checker checker({});
    return measure({workload, &subject}, checker, {.cpu_copy = 1e9}, 5);
  };
  EXPECT_TRUE(measure_with(false).launch_ns.has_value());
  EXPECT_FALSE(measure_with(true).launch_ns.has_value());
}

TEST(Timing, IsPartOfACasesNameUnlessItIsCold) {
  const Catalog catalog = Catalog::built_in();
  const auto first_case = [&](const std::string& shape, const std::string& timing) {
    return select_cases(catalog, {.shapes = {shape}, .implementations = {"host"}, .timing = timing},
                        Purpose::timing)
        .front();
  };
  EXPECT_EQ(first_case("4x5", "cold").name(), "scan/inclusive_sum/f32/4x5/host");
  EXPECT_EQ(first_case("4x5", "warm").name(), "scan/inclusive_sum/f32/4x5:warm/host");
  EXPECT_EQ(first_case("4x5:graph", "cold").workload.shape.timing, Shape::Timing::graph);
  EXPECT_THROW(first_case("4x5:graph", "warm"), InputError);
  EXPECT_THROW(first_case("4x5", "hot"), InputError);
}

TEST(Profile, RecoversTheLaunchAndBothRates) {
  Profile profile{.l2_bytes = 50 << 20, .curves = {{"copy"}}};
  for (int bits = 12; bits <= 30; bits += 2) {
    const double bytes = std::ldexp(1, bits);
    profile.curves[0].points.push_back({bytes, 4000 + bytes / 3000});
    profile.curves[0].points.push_back({bytes, 3500 + bytes / (bits < 25 ? 6000 : 3000), true});
  }
  profile.complete({});
  const Profile::Curve& curve = profile.curves[0];
  EXPECT_NEAR(curve.launch_ns.value(), 4000, 1e-3);
  EXPECT_NEAR(curve.dram_bytes_per_second.value(), 3e12, 1e3);
  EXPECT_NEAR(curve.l2_bytes_per_second.value(), 6e12, 1e3);
  EXPECT_NEAR(curve.half_speed_bytes.value(), 12e6, 1);
}

TEST(Verdict, SaysWhatWasLeftOutOrDisturbed) {
  const DeviceInfo gpu{.name = "G"};
  EXPECT_EQ(
      judge({.passed = 3, .passed_on_gpu = 1, .unproven = 2, .throttled = 1, .untested_on_gpu = {"scan"}},
            gpu)
          .line,
      "PASS: 3 cases verified on G, 0 failed, 0 skipped, 1 throttled, 2 of the reference itself; not tested "
      "there: scan");
  for (const DeviceInfo& other : {DeviceInfo{.code_origin = "ptx"}, DeviceInfo{.code_sized_for = "sm_80"}}) {
    EXPECT_THAT(judge({.passed = 1, .passed_on_gpu = 1}, other).line,
                HasSubstr("WARNING: the code that ran was not built for this GPU"));
  }
  Tally tally{.passed = 3, .skipped = {{"a", "too large"}}, .skipped_on_gpu = 1};
  EXPECT_EQ(judge(tally, gpu).exit_code, 0);
  tally.fails_on_skip = true;
  EXPECT_EQ(judge(tally, gpu).exit_code, 1);
  tally.requires_gpu = true;
  EXPECT_EQ(judge(tally, gpu).exit_code, 2);
}

TEST(Verdict, NamesASkippedCaseForEachReason) {
  EXPECT_EQ(describe_incidents({.skipped = {{"a", "no room"}, {"b", "no peer"}, {"c", "no room"}}}),
            "SKIPPED b: no peer\nSKIPPED 2 cases: no room (first a)\n");
}

TEST(Verdict, WarnsOfSlowMemoryAndFailsUnderTheMinimum) {
  Tally tally;
  EXPECT_THAT(judge_bandwidth({.copy = 900e9, .theoretical = 1000e9}, 85, tally),
              AllOf(HasSubstr("90%"), Not(HasSubstr("WARNING"))));
  EXPECT_THAT(judge_bandwidth({.copy = 600e9, .theoretical = 1000e9}, 0, tally), HasSubstr("WARNING"));
  EXPECT_TRUE(tally.failed.empty());
  judge_bandwidth({.copy = 800e9, .theoretical = 1000e9}, 85, tally);
  judge_bandwidth({}, 85, tally);
  EXPECT_EQ(tally.failed.size(), 2);
}

TEST(Progress, WritesPlainLinesToALog) {
  std::ostringstream log;
  Progress progress({{"first", 1}, {"second", 1}}, log, 0);
  progress.advance("3 ms");
  EXPECT_EQ(log.str(), "[1/2] first  3 ms\n");
}

TEST(Progress, DrawsABarByWeightWithinTheTerminal) {
  std::ostringstream screen;
  Progress progress({{"first", 3}, {"second_with_a_long_name", 1}}, screen, 46);
  screen.str("");
  progress.advance("3 ms");
  EXPECT_EQ(screen.str(), "\r\033[K[###############.....] 1/2  0:00 left  second");
}

}  // namespace
}  // namespace rowbench::suite
