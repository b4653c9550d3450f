// The program as a user meets it.
#include "bench/tests/support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/report/json.hpp"
#include "conformance/device/hardware.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string small_scan = " --cpu-only --primitive scan --variant inclusive_sum --type i32 --shape 4x5 ";

class Program : public testing::Test, public Sandbox {
 protected:
  Report report() const { return parse_report(read("results/report.json")); }
};

auto incident(const std::string& implementation, const std::string& reason) {
  return AllOf(Field(&Incident::name, "scan/inclusive_sum/i32/4x5/" + implementation),
               Field(&Incident::reason, HasSubstr(reason)));
}

TEST_F(Program, GivesHelpWithExamplesAndItsVersion) {
  EXPECT_THAT(rowbench("--help").out,
              AllOf(HasSubstr("Exit codes"), HasSubstr("rowbench run --suite quick")));
  EXPECT_THAT(rowbench("check --help").out, AllOf(HasSubstr("--junit"), HasSubstr("Examples:")));
  EXPECT_THAT(rowbench("--version").out, ContainsRegex("^rowbench [0-9]+\\.[0-9]+\\.[0-9]+ "));
  EXPECT_EQ(rowbench("").exit_code, 2);
}

TEST_F(Program, ListsOneCaseALine) {
  EXPECT_EQ(rowbench("list --primitive transform --shape 3x4 --type f32,i16 --impl host").out,
            "transform/multiply_add/i16/3x4/host\ntransform/multiply_add/f32/3x4/host\n");
}

TEST_F(Program, NamesTheCauseOfBadUsage) {
  expect_refusal("rnu", "the choices are qualify, run, check, list");
  expect_refusal("run --primitive scna", "the choices are scan, tuple_scan");
  expect_refusal("check --shape 12y3", "'12y3' is not a shape");
  expect_refusal("run --filter nothing_like_this", "matches no case");
  expect_refusal("run --seed -1", "--seed takes a whole number");
  expect_refusal("run --time-limit 0", "--time-limit must be more than 0");
  expect_refusal("run --label rack", "KEY=VALUE");
  expect_refusal("run --cpu-only --device 0", "contradicts");
  expect_refusal("run --frobnicate", "--frobnicate");
}

TEST_F(Program, RefusesAnUnwritableOutputBeforeItStarts) {
  write("taken", "a file");
  expect_refusal("run --out taken/results", "cannot write taken/results/report.json");
  expect_refusal("check --junit taken/junit.xml", "cannot write taken/junit.xml");
  EXPECT_EQ(read("taken"), "a file");
}

TEST_F(Program, NeverPassesAGpuThatItCannotUse) {
  write("results/report.json", "an earlier report");
  expect_refusal("run --device 999 --shape 4x5", "the GPU cannot be used");
  const Finished hidden = rowbench("check --require-gpu --shape 4x5", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(hidden.exit_code, 2);
  EXPECT_EQ(read("results/report.json.previous"), "an earlier report");
  EXPECT_EQ(report().verdict, "fail");
}

TEST_F(Program, SaysSoWhereThereIsNoGpu) {
  if (has_nvidia_hardware()) GTEST_SKIP() << "this machine has a GPU";
  const Finished run = rowbench("check --primitive scan --shape 4x5");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.err, HasSubstr("this machine has no NVIDIA GPU"));
  EXPECT_THAT(run.out, HasSubstr("CPU ONLY, no GPU code ran: 72 cases verified"));
}

TEST_F(Program, RunsReportsAndGivesAVerdict) {
  const Finished run = rowbench("run" + small_scan + "--seed 9 --label rack=a=1 --label note=");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, AllOf(StartsWith("workload"), ContainsRegex("scan/inclusive_sum/i32/4x5 +host"),
                             HasSubstr("CPU ONLY, no GPU code ran: 1 case verified")));
  const Report stored = report();
  EXPECT_TRUE(stored.complete);
  EXPECT_EQ(stored.verdict, "cpu_only");
  EXPECT_EQ(stored.seed, 9);
  EXPECT_THAT(stored.labels, ElementsAre(std::pair("note", ""), std::pair("rack", "a=1")));
  EXPECT_EQ(stored.skipped.empty(), !ROWBENCH_HAS_CUDA);
  ASSERT_EQ(stored.benchmarks.size(), 2);
  const Measurement& host = stored.benchmarks.front();
  EXPECT_NEAR(host.bytes_per_second * host.real_time / 1e9, 2 * 20 * 4, 1e-6);
  EXPECT_NEAR(host.percent_of_ceiling, 100 * host.bytes_per_second / *stored.ceilings.cpu_copy, 1e-9);
}

TEST_F(Program, WritesReportsThatMatchTheSchema) {
  if (!can_validate_reports()) GTEST_SKIP() << "python3-jsonschema is not installed";
  faulty("run" + small_scan + "--shape 0x5,9999999999x9999 --impl wrong,host");
  EXPECT_TRUE(matches_schema("results/report.json"));
  for (const auto& stored : std::filesystem::directory_iterator(ROWBENCH_SOURCE_DIR "/docs/results")) {
    EXPECT_TRUE(stored.path().extension() != ".json" || matches_schema(stored.path())) << stored;
  }
  shell("sed s/real_time/time/ results/report.json > damaged.json");
  EXPECT_FALSE(matches_schema("damaged.json"));
}

TEST_F(Program, SkipsWhatDoesNotFitAndNeverCountsItAsAPass) {
  const Finished run = rowbench("run --cpu-only --primitive scan --impl host --shape 1000000x10000000");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, AllOf(ContainsRegex("needs [0-9.]+ GiB of host memory"), HasSubstr("NOTHING RAN")));
  EXPECT_EQ(report().verdict, "fail");
}

TEST_F(Program, PinsEachFaultToItsCaseAndRunsTheRest) {
  const Finished run =
      faulty("run" + small_scan + "--impl wrong,crashes,faults,right,hangs,host --time-limit 3");
  EXPECT_EQ(run.exit_code, 1);
  const Report stored = report();
  EXPECT_TRUE(stored.complete);
  EXPECT_EQ(stored.verdict, "fail");
  EXPECT_THAT(stored.failed,
              ElementsAre(incident("wrong", "row 1, column 2: expected"), incident("crashes", "signal 6"),
                          incident("faults", "illegal memory access"), incident("hangs", "time limit")));
  EXPECT_THAT(stored.benchmarks,
              ElementsAre(Field(&Measurement::impl, "right"), Field(&Measurement::impl, "host")));
}

TEST_F(Program, PrintsACommandThatRepeatsAFailure) {
  const Finished first = faulty("check" + small_scan + "--impl wrong,host --seed 5");
  const Finished again = shell(first.repeat_command());
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_THAT(again.out, StartsWith(first.out.substr(0, first.out.find(first.repeat_command()))));
}

TEST_F(Program, LeavesAPartialReportWhenInterrupted) {
  const Finished run = faulty("run" + small_scan + "--impl right,interrupts,host");
  EXPECT_EQ(run.exit_code, 130);
  EXPECT_THAT(run.out, HasSubstr("INTERRUPTED: 1 case verified"));
  EXPECT_FALSE(report().complete);
  EXPECT_EQ(report().verdict, "fail");
  EXPECT_THAT(report().benchmarks, ElementsAre(Field(&Measurement::impl, "right")));
}

TEST_F(Program, WritesJunitThatSurvivesACrashAndShowsSkips) {
  const Finished run =
      faulty("check" + small_scan + "--shape 9999999999x9999 --impl crashes,right --junit out/j.xml");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(read("out/j.xml"), AllOf(HasSubstr(R"(tests="4" failures="1" errors="0" skipped="2")"),
                                       HasSubstr(R"(<failure message="the worker process crashed)"),
                                       HasSubstr(R"(<skipped message="needs )")));
}

TEST_F(Program, IgnoresGoogleTestsEnvironment) {
  const Finished run = shell("GTEST_FILTER=none GTEST_REPEAT=2 '" ROWBENCH_PROGRAM "' check" + small_scan);
  EXPECT_THAT(run.out, ContainsRegex("1 case verified.* 1 of the reference itself"));
}

TEST_F(Program, RunsInProcessOnRequest) {
  EXPECT_EQ(rowbench("run --in-process" + small_scan).exit_code, 0);
  const Finished crashed = faulty("check --in-process --impl crashes" + small_scan);
  EXPECT_THAT(crashed.out, Not(HasSubstr("FAIL")));
  EXPECT_GT(static_cast<unsigned>(crashed.exit_code), 2);
}

constexpr int shards = 8;
class Shard : public Program, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Each, Shard, testing::Range(0, shards));

TEST_P(Shard, FindsTheCpuImplementationsConformant) {
  const Finished run = rowbench(
      "check --cpu-only", fmt::format("GTEST_TOTAL_SHARDS={} GTEST_SHARD_INDEX={}", shards, GetParam()));
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_THAT(run.out, HasSubstr(" 0 failed"));
}

}  // namespace
}  // namespace rowbench::suite::test
