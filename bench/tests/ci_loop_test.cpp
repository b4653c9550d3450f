// What `run` and `check` leave in a folder, and the flags and variables by which existing CI drives them.
#include <gmock/gmock.h>

#include "bench/render/export/formats.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/report_files.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/tests/support/stand_in_machine.hpp"
#include "bench/util/folder_claim.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::Not, testing::SizeIs;

const std::string scans = " --primitive scan --variant inclusive_sum --type i32 --shape 4x5,2x3 --impl host ";
const std::string run_scans = "run --cpu-only" + scans;

class CiLoop : public testing::Test, public Sandbox {
 protected:
  Report report(const std::string& name = "results/report.json") const { return read_report(path(name)); }

  Finished with(const std::string& variables, const std::string& arguments) const {
    return rowbench(arguments, variables);
  }

  std::vector<std::string> shapes_timed(const std::string& flags) const {
    EXPECT_EQ(rowbench(run_scans + flags).exit_code, 0);
    std::vector<std::string> shapes;
    for (const Measurement& m : report().benchmarks) shapes.push_back(m.shape);
    return shapes;
  }
};

TEST_F(CiLoop, AGpuThatCannotBeOpenedGetsAFailedReportAndTheEarlierOneIsKept) {
  ASSERT_EQ(rowbench(run_scans).exit_code, 0);
  const std::string earlier = read("results/report.json");
  const Finished run = rowbench("run --device 999 --benchmark_out=copy.json" + scans);
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("kept as results/report.json.previous"));
  EXPECT_EQ(read("results/report.json.previous"), earlier);
  EXPECT_THAT(find_report_files({path("results")}), SizeIs(1));
  EXPECT_EQ(report().verdict, "fail");
  EXPECT_TRUE(is_of_unusable_gpu(report()));
  EXPECT_EQ(report().labels.at("gpu"), "999");
  EXPECT_THAT(read("results/report.html"), HasSubstr("the GPU cannot be used"));
  EXPECT_EQ(read("copy.json"), read("results/report.json"));
}

TEST_F(CiLoop, RunsOnADeadGpuKeepTheLastTimings) {
  ASSERT_EQ(rowbench(run_scans).exit_code, 0);
  const std::string timings = read("results/report.json");
  for (const std::string& command :
       {"run --device 999" + scans, "run --device 999" + scans, std::string("qualify --device 999")}) {
    EXPECT_EQ(rowbench(command).exit_code, 2);
    EXPECT_EQ(read("results/report.json.previous"), timings);
  }
}

TEST_F(CiLoop, ARerunKeepsThePermissionsOfEachFile) {
  const std::string files = " results/report.json results/report.html junit.xml";
  const auto write_all = [&] {
    ASSERT_EQ(rowbench(run_scans).exit_code, 0);
    ASSERT_EQ(rowbench("check --cpu-only --junit junit.xml" + scans).exit_code, 0);
  };
  write_all();
  ASSERT_EQ(shell("chmod 600" + files + " && chmod 664 results/report.html").exit_code, 0);
  write_all();
  EXPECT_EQ(shell("stat -c %a" + files + " results/report.json.previous").out, "600\n664\n600\n600\n");
}

TEST_F(CiLoop, NoOutputReplacesAnInput) {
  const std::string matrix = "%%MatrixMarket matrix array real general\n1 2\n1\n2\n";
  write("x.mtx", matrix);
  ASSERT_EQ(rowbench(run_scans).exit_code, 0);
  const std::string earlier = read("results/report.json");
  ASSERT_EQ(
      shell("ln -s results/report.json page.html && mkdir out && ln -s ../x.mtx out/report.html").exit_code,
      0);
  for (const char* command :
       {"apply scan --impl host --input x.mtx --output x.mtx", "check --cpu-only --input x.mtx --junit x.mtx",
        "run --cpu-only --input x.mtx --benchmark_out x.mtx", "run --cpu-only --input x.mtx --out out",
        "report results --out page.html", "qualify --baseline results/report.json"})
    expect_refusal(command, "it would replace the input");
  EXPECT_EQ(read("x.mtx"), matrix);
  EXPECT_EQ(read("results/report.json"), earlier);
}

TEST_F(CiLoop, ALaterPassOnTheDefaultGpuClearsItsFailure) {
  EXPECT_EQ(with("CUDA_VISIBLE_DEVICES=", "run --require-gpu --label node=node1" + scans).exit_code, 2);
  EXPECT_THAT(analysis::latest_of_each_suite({report(), made_up_run("node2")}), SizeIs(2));
  EXPECT_THAT(analysis::latest_of_each_suite({report(), made_up_run("node1")}), SizeIs(1));
}

TEST_F(CiLoop, GpusThatHaveVanishedLoseTheirPassingReports) {
  const RunOptions options{.report_file = path("results/report.json")};
  const auto pass = [](int, const RunOptions& own) {
    write_report_and_page(made_up_run(), own);
    return RunResult{.report = made_up_run(), .verdict = {.exit_code = 0}};
  };
  ASSERT_EQ(run_on_every_gpu(2, options, pass).exit_code, 0);
  EXPECT_EQ(run_on_every_gpu(1, options, pass).exit_code, 2);
  EXPECT_EQ(report("results/gpu0/report.json").verdict, "pass");
  EXPECT_THAT(report("results/gpu1/report.json").failed.at(0).reason, HasSubstr("no longer sees it"));

  EXPECT_EQ(with("CUDA_VISIBLE_DEVICES=", "run --device all" + scans).exit_code, 2);
  EXPECT_THAT(report("results/gpu0/report.json").failed.at(0).reason, HasSubstr("no GPU can be used"));
}

TEST_F(CiLoop, NeitherASlipNorASecondRunTouchesAReport) {
  write("results/report.json", "under way");
  for (const char* slip : {"--device 0", "--benchmark_repetitions=0", "--benchmark_out_format=csv",
                           "--filter a --benchmark_filter=a", "--benchmark_out=results"}) {
    EXPECT_EQ(rowbench(run_scans + slip).exit_code, 2) << slip;
  }
  const FolderClaim first(path("results"));
  const Finished second = rowbench(run_scans);
  EXPECT_EQ(second.exit_code, 2);
  EXPECT_THAT(second.err, HasSubstr("another run is writing to results"));
  EXPECT_EQ(read("results/report.json"), "under way");
}

TEST_F(CiLoop, NoJunitFileOutlivesAKilledCheck) {
  write("junit.xml", "an earlier pass");
  EXPECT_NE(faulty("check --cpu-only --in-process --impl crashes --shape 4x5 --junit junit.xml").exit_code,
            0);
  EXPECT_FALSE(std::filesystem::exists(path("junit.xml")));
}

TEST_F(CiLoop, TwoSelectionsOfASuiteDoNotReplaceEachOther) {
  ASSERT_EQ(rowbench(run_scans + "--out both").exit_code, 0);
  ASSERT_EQ(rowbench(run_scans + "--out one --filter 4x5").exit_code, 0);
  const Report both = report("both/report.json"), one = report("one/report.json");
  const std::string flags = "--primitive scan --variant inclusive_sum --type i32 --shape 2x3,4x5 --impl host";
  EXPECT_EQ(both.selection, flags);
  EXPECT_THAT(read("one/report.html"), HasSubstr(flags + " --filter 4x5"));
  EXPECT_THAT(analysis::latest_of_each_suite({both, one, both}), SizeIs(2));
}

TEST_F(CiLoop, RunTakesGoogleBenchmarksFlags) {
  EXPECT_THAT(shapes_timed("--benchmark_filter=4x5"), ElementsAre("4x5"));
  EXPECT_THAT(shapes_timed("'--benchmark_filter=-none|4x5'"), ElementsAre("2x3"));
  EXPECT_THAT(shapes_timed("--benchmark_filter=all --benchmark_repetitions=4 --benchmark_out=b.json "
                           "--benchmark_out_format=json"),
              ElementsAre("4x5", "2x3"));
  EXPECT_THAT(report("b.json").benchmarks.at(1).samples_ns, SizeIs(4));
  EXPECT_EQ(read("b.json"), read("results/report.json"));
}

TEST_F(CiLoop, RunIgnoresGoogleBenchmarksVariables) {
  const Finished run = with(
      "BENCHMARK_LIST_TESTS=true BENCHMARK_FILTER=none BENCHMARK_OUT=stray.json BENCHMARK_OUT_FORMAT=x "
      "BENCHMARK_FORMAT=x BENCHMARK_MIN_WARMUP_TIME=9 BENCHMARK_REPETITIONS=2 BENCHMARK_TIME_UNIT=x "
      "BENCHMARK_DISPLAY_AGGREGATES_ONLY=true BENCHMARK_PERF_COUNTERS=x",
      run_scans + "--benchmark_repetitions=5");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(report().benchmarks.at(1).samples_ns, SizeIs(5));
  EXPECT_FALSE(std::filesystem::exists(path("stray.json")));
}

TEST_F(CiLoop, ShardsCheckEachCaseOnce) {
  const auto shard = [&](int index) {
    return with(
        fmt::format("GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX={} GTEST_SHARD_STATUS_FILE=status", index),
        "check --cpu-only --junit junit.xml" + scans);
  };
  EXPECT_THAT(shard(0).out,
              AllOf(HasSubstr("1 case verified"), HasSubstr("shard 0 of 3 holds 1 of 2 cases")));
  EXPECT_TRUE(std::filesystem::exists(path("status")));
  EXPECT_THAT(read("junit.xml"), AllOf(HasSubstr("/4x5/"), Not(HasSubstr("/2x3/"))));
  EXPECT_EQ(shard(1).exit_code, 0);
  EXPECT_THAT(read("junit.xml"), AllOf(HasSubstr("/2x3/"), Not(HasSubstr("/4x5/"))));
  const Finished spare = shard(2);
  EXPECT_EQ(spare.exit_code, 0);
  EXPECT_EQ(spare.out, "NOTHING TO CHECK; shard 2 of 3 holds 0 of 2 cases\n");
  EXPECT_THAT(shard(3).err, HasSubstr("the first must be the smaller"));
  EXPECT_EQ(with("GTEST_SHARD_INDEX=0", "check --cpu-only" + scans).exit_code, 2);
}

TEST_F(CiLoop, AStoredReportKeepsTheMarkOfAnOutlier) {
  Report stored = made_up_report({{"scan/inclusive_sum/f32/4x5/tuned", 1000}});
  stored.benchmarks.front().samples_ns = {1000, 1000, 23'500};
  stored.benchmarks.front().has_outlier = true;
  write_report_and_page(stored, {.report_file = path("report.json")});
  EXPECT_EQ(rowbench("report report.json --out again.html").exit_code, 0);
  EXPECT_THAT(read("again.html"), HasSubstr("one sample 23.5 us"));
}

TEST(Outputs, ShowMarksAndTheVerdictAndDoNotCountTheReferenceAsVerified) {
  Report report = made_up_report({{"scan/inclusive_sum/f32/4x5/tuned", 1000},
                                  {"scan/inclusive_sum/f32/4x5/reference", 9000},
                                  {"scan/inclusive_sum/f32/example/reference", 9000}});
  report.roles["reference"] = "reference";
  report.benchmarks.front().pins_l2 = true;
  report.verdict_line = "PASS: not tested there: transform";
  const auto qualified =
      AllOf(HasSubstr("pins L2"), HasSubstr(*report.verdict_line), HasSubstr("1 of the reference itself"));
  EXPECT_THAT(page::run_page(report), AllOf(qualified, testing::ContainsRegex(">2 *<small>of 2 cases")));
  EXPECT_THAT(export_markdown({&report, 1}), AllOf(qualified, HasSubstr("2 cases verified")));
  std::ostringstream metrics;
  export_prometheus({&report, 1}, true, metrics);
  EXPECT_THAT(metrics.str(), AllOf(testing::ContainsRegex("status=\"verified\"[^\n]* 2\n"),
                                   testing::ContainsRegex("status=\"reference\"[^\n]* 1\n")));
}

}  // namespace
}  // namespace rowbench::suite::test
