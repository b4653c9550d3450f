// `rowbench report`, and the pages of `rowbench run`, as a user meets them.
#include <gmock/gmock.h>

#include "bench/report/json.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/util/json_node.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ReportCommand : public testing::Test, public Sandbox {
 protected:
  void store(const std::string& name, const Report& report) const { write(name, to_json_text(report)); }

  void store_fleet(double speed_of_last) const {
    store("fleet/a/gpu0/report.json", made_up_run("a"));
    store("fleet/b/gpu0/report.json", made_up_run("b"));
    store("fleet/c/gpu0/report.json", made_up_run("c", 1, speed_of_last));
  }
};

TEST_F(ReportCommand, MakesThePageThatTheRunWrote) {
  EXPECT_EQ(faulty("run --cpu-only --primitive scan --type i32 --shape 4x5,2x10 --impl wrong,host").exit_code,
            1);
  EXPECT_EQ(rowbench("report results --out again.html").exit_code, 0);
  EXPECT_THAT(read("again.html"), AllOf(HasSubstr("<title>Fail"), HasSubstr("wrong: 2 failed")));
  EXPECT_EQ(read("again.html"), read("results/report.html"));
}

TEST_F(ReportCommand, OrdersAHistoryByDateAndNotByName) {
  for (int day = 1; day <= 12; ++day)
    store(fmt::format("runs/{}.json", day), made_up_run("a", day, day < 9 ? 1 : 2));
  const Finished run = rowbench("report runs --out page.html");
  EXPECT_THAT(run.out, AllOf(StartsWith("STEP at 2026-01-09"), HasSubstr("0 slower and 8 faster")));
  EXPECT_THAT(read("page.html"), AllOf(HasSubstr("<title>Faster: History of Model A"), HasSubstr("+100.0%")));
  EXPECT_THAT(rowbench("report runs --out page.html --threshold 150").out,
              HasSubstr("no lasting step of 150%"));
  EXPECT_THAT(rowbench("report runs --out page.html --by commit").out, StartsWith("1 commit"));
}

TEST_F(ReportCommand, OrdersDatesWithOffsetsAsInstants) {
  Report earlier = made_up_run("a"), later = earlier;
  earlier.context.date = "2026-01-02T08:00:00+09:00";
  later.context.date = "2026-01-01T20:00:00-08:00";
  later.failed = {{"a/case", "wrong"}};
  store("runs/1.json", later);
  store("runs/2.json", earlier);
  EXPECT_THAT(
      rowbench("report runs --out page.html").out,
      AllOf(StartsWith("FAILED at 2026-01-02 04:00\n  a/case: wrong\n"), HasSubstr("the latest run failed")));
  EXPECT_EQ(rowbench("report runs --fail-on-outlier").exit_code, 1);
}

TEST_F(ReportCommand, FailsOnAStepOnlyWhenAskedAndPrintsJson) {
  for (int day = 1; day <= 12; ++day)
    store(fmt::format("runs/{}.json", day), made_up_run("a", day, day < 7 ? 1 : 0.5));
  EXPECT_EQ(rowbench("report runs --out page.html").exit_code, 0);
  EXPECT_EQ(rowbench("report runs --fail-on-step --since 2026-01-07").exit_code, 0);
  const Finished run = rowbench("report runs --format json --fail-on-step");
  EXPECT_EQ(run.exit_code, 1);
  const JsonNode json = JsonNode::parse(run.out), step = json.at("steps").items().at(0);
  EXPECT_EQ(json.at("verdict").as<std::string>(), "slower");
  EXPECT_EQ(step.at("last_before").at("date").as<std::string>(), "2026-01-06T03:00:00+00:00");
  EXPECT_EQ(step.at("suspects").items().size(), 1);
  EXPECT_NEAR(step.at("cases").items().at(0).at("speed_ratio").as<double>(), 0.5, 1e-9);

  write("runs/13.json", "{");
  EXPECT_EQ(rowbench("report runs --fail-on-step --since 2026-01-07").exit_code, 1);
  expect_refusal("report runs --fail-on-step --since 2026-02-01", "there is no report since 2026-02-01");
  expect_refusal("report runs --fail-on-step --since monday", "--since takes a date");
  expect_refusal("report runs --fail-on-step --fail-on-outlier", "contradicts --fail-on-step");
  expect_refusal("report runs", "--out is required");
}

TEST_F(ReportCommand, PrintsAFleetAndARunAsJson) {
  store_fleet(0.8);
  const JsonNode fleet =
      JsonNode::parse(rowbench("report fleet --format json --expect-host 'a.example, d'").out);
  EXPECT_EQ(fleet.at("verdict").as<std::string>(), "needs_a_look");
  const std::vector<JsonNode> findings = fleet.at("findings").items();
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[0].at("gpu_uuid").as<std::string>(), "GPU-c");
  EXPECT_EQ(findings[1].at("host").as<std::string>(), "d");
  EXPECT_EQ(JsonNode::parse(rowbench("report fleet/a --format json").out).at("verified").as<int>(), 24);

  Report run = made_up_run();
  run.verdict_line = "PASS: 24 cases verified; throttling unknown";
  write("run.json", to_json_text(run));
  EXPECT_EQ(JsonNode::parse(rowbench("report run.json --format json").out).at("summary").as<std::string>(),
            run.verdict_line);
}

TEST_F(ReportCommand, DrawsTheHistoryOfPlainFilesAndKeepsTheirProgramsApart) {
  for (int day = 1; day <= 8; ++day) {
    write(fmt::format("runs/{}/map.json", day), made_up_plain_file("map", day, 5000));
    write(fmt::format("runs/{}/set.json", day), made_up_plain_file("set", day, day < 5 ? 100 : 300));
  }
  const Finished run = rowbench("report runs --out page.html --fail-on-step");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out,
              StartsWith("STEP at 2026-01-05 03:00\n  Label commit from c4 to c5\n"
                         "  set: insert/8  +200.0%  100 ns  ->  300 ns\n16 runs: 1 lasting step, 1 slower"));
  EXPECT_THAT(read("page.html"), AllOf(HasSubstr("Time (ns)"), Not(HasSubstr("GB/s"))));
  EXPECT_THAT(rowbench("report runs --by commit --fail-on-step").out, StartsWith("STEP at c5\n"));
  expect_refusal("report runs --view fleet --out page.html", "it is not a rowbench report");
  store("runs/own.json", made_up_run());
  EXPECT_THAT(rowbench("report runs --out page.html").err,
              HasSubstr("runs/1/map.json: it is not a rowbench report"));
}

TEST_F(ReportCommand, ShowsControlCharactersAndBadBytesAsText) {
  const std::string word = "\x1b[2J\xc2\x9b";
  for (int day = 1; day <= 8; ++day) {
    Report report = made_up_run(word, day, day < 5 ? 1 : 0.5);
    report.labels["commit"] = word + fmt::to_string(day);
    report.device->name = report.benchmarks[0].name = word;
    report.failed = {{word, word}};
    store(fmt::format("runs/{}.json", day), report);
  }
  write("runs/\xff" + word + ".json", "{");
  for (const std::string view : {"history", "fleet", "history --format json", "fleet --format json"}) {
    const Finished run = rowbench("report runs --out page.html --view " + view);
    EXPECT_EQ((run.out + run.err).find_first_of("\x1b\x9b\xff"), std::string::npos) << view;
    EXPECT_THAT(run.err, HasSubstr(R"(runs/\xff\x1b[2J\xc2\x9b.json)"));
    EXPECT_EQ(shell("iconv -f UTF-8 -t UTF-8 page.html").exit_code, 0) << view;
  }
}

TEST_F(ReportCommand, FailsOnAnOutlierOnlyWhenAsked) {
  store_fleet(1);
  EXPECT_EQ(rowbench("report fleet --out page.html --fail-on-outlier").exit_code, 0);
  EXPECT_EQ(rowbench("report fleet --out page.html --fail-on-outlier --expect-host a,d").exit_code, 1);
  store_fleet(0.8);
  EXPECT_EQ(rowbench("report fleet --out page.html").exit_code, 0);
  const Finished run = rowbench("report fleet --out page.html --fail-on-outlier");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("SLOW c GPU-c"));
  EXPECT_THAT(read("page.html"), HasSubstr("c GPU-c (Model A)"));
}

TEST_F(ReportCommand, NamesADamagedReportAndGoesOn) {
  store_fleet(1);
  write("fleet/cut.json", read("fleet/a/gpu0/report.json").substr(0, 500));
  const Finished run = rowbench("report fleet --out page.html");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.err, HasSubstr("Left out: cannot read fleet/cut.json"));
  EXPECT_THAT(read("page.html"),
              AllOf(HasSubstr("1 file left out of this page"), HasSubstr("fleet/cut.json")));
  EXPECT_EQ(rowbench("report fleet --out page.html --fail-on-outlier").exit_code, 1);
}

TEST_F(ReportCommand, RefusesWhatItCannotDoAndKeepsTheOldPage) {
  store_fleet(1);
  write("bad.json", "[]");
  write("page.html", "an earlier page");
  expect_refusal("report bad.json --out page.html", "cannot read bad.json");
  expect_refusal("report fleet typo.json --out page.html", "typo.json: there is no such file");
  expect_refusal("report fleet --out bad.json", "ends in .html or .svg");
  expect_refusal("report fleet --out chart.svg", "one run, but there are 3 reports");
  expect_refusal("report fleet --out page.html --view week", "the choices are run, history, fleet");
  expect_refusal("report fleet --out page.html --by date --fail-on-outlier", "contradicts --by");
  expect_refusal("report fleet --out page.html --primitive sacn", "the choices are scan");
  EXPECT_EQ(read("page.html"), "an earlier page");
  EXPECT_EQ(read("bad.json"), "[]");
}

TEST_F(ReportCommand, RunOnAllDevicesNeedsAGpu) {
  const Finished run = rowbench("run --device all", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("no GPU can be used"));
  expect_refusal("run --device all --cpu-only", "contradicts");
  expect_refusal("run --device all --in-process", "contradicts");
  expect_refusal("run --device every", "if not 'all', takes a whole number");
  expect_refusal("check --device all", "takes a whole number");
}

}  // namespace
}  // namespace rowbench::suite::test
