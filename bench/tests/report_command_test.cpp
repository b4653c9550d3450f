// `rowbench report`, and the pages of `rowbench run`, as a user meets them.
#include <gmock/gmock.h>

#include "bench/report/json.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class ReportCommand : public testing::Test, public Sandbox {
 protected:
  void store(const std::string& name, const Report& report) const { write(name, to_json_text(report)); }

  void store_fleet(double speed_of_last) const {
    store("fleet/a/gpu0/report.json", made_up_run("a"));
    store("fleet/b/gpu0/report.json", made_up_run("b"));
    store("fleet/c/gpu0/report.json", made_up_run("c", 1, speed_of_last));
  }

  void expect_refusal(const std::string& arguments, const std::string& cause) const {
    const Finished run = rowbench(arguments);
    EXPECT_EQ(run.exit_code, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause)) << arguments;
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
  EXPECT_THAT(run.out, AllOf(StartsWith("STEP at 2026-01-09"), HasSubstr("0 slower and 20 faster")));
  EXPECT_THAT(read("page.html"), AllOf(HasSubstr("<title>Faster: History of Model A"), HasSubstr("+100.0%")));
  EXPECT_THAT(rowbench("report runs --out page.html --threshold 150").out,
              HasSubstr("no lasting step of 150%"));
  EXPECT_THAT(rowbench("report runs --out page.html --by commit").out, StartsWith("1 commit"));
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
  const Finished run = shell("CUDA_VISIBLE_DEVICES= '" ROWBENCH_PROGRAM "' run --device all");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("no GPU can be used"));
  expect_refusal("run --device all --cpu-only", "contradicts");
  expect_refusal("run --device all --in-process", "contradicts");
  expect_refusal("run --device every", "if not 'all', takes a whole number");
  expect_refusal("check --device all", "takes a whole number");
}

}  // namespace
}  // namespace rowbench::suite::test
