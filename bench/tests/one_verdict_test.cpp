// All commands agree about a report.
#include <gmock/gmock.h>

#include <random>

#include "bench/report/json.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

using testing::HasSubstr;

struct Change {
  void (*apply)(Report&);
  const char* fault = nullptr;  ///< What names it, if it is one.
};

const std::vector<Change> changes{
    {[](Report& r) { r.telemetry->xids = {48}; }, "Xid 48"},
    {[](Report& r) { r.telemetry->before.ecc_uncorrected = 0, r.telemetry->after.ecc_uncorrected = 2; },
     "2 uncorrectable ECC errors"},
    {[](Report& r) { r.telemetry->after.remap_failed = true; }, "could not be remapped"},
    {[](Report& r) { r.telemetry->lost = true; }, "fallen off the bus"},
    {[](Report& r) {
       r.failed = {{"scan/a/f32/1x1/tuned", "a wrong sum"}}, r.verdict = "fail";
     },
     "a wrong sum"},
    {[](Report& r) { r.complete = false, r.verdict = "fail"; }, "ncomplete"},
    {[](Report& r) { r.telemetry->before.ecc_corrected = 0, r.telemetry->after.ecc_corrected = 1; }},
    {[](Report& r) { r.benchmarks.front().noisy = true; }},
    {[](Report& r) { r.telemetry->ecc = false; }},
};

class OneVerdict : public testing::Test, public Sandbox {
 protected:
  /// `faults` has a sign of each.
  void expect_agreement(const std::vector<std::string>& faults) const {
    const auto expect = [&](const std::string& command, auto is_red) {
      const Finished run = rowbench(command);
      EXPECT_EQ(is_red(run), !faults.empty()) << command << '\n' << run.out << run.err;
      if (faults.size() != 1) return;
      EXPECT_THAT(run.out + run.err, testing::AnyOf(HasSubstr(faults[0]), HasSubstr("stopped after")))
          << command;
    };
    const auto exits_with_1 = [](const Finished& run) { return run.exit_code == 1; };
    const auto prints = [](const char* sign) {
      return [=](const Finished& run) { return run.out.find(sign) != std::string::npos; };
    };
    expect("compare all/1.json all/8.json --strict", exits_with_1);
    expect("report all --fail-on-step", exits_with_1);
    expect("report all --fail-on-outlier", exits_with_1);
    expect("export all/8.json --format csv", prints("\"fail\"\r\n"));
    expect("export all/8.json --format github", prints("FAIL: "));
    expect("export all/8.json --format markdown", prints("FAIL"));
    expect("export all/8.json --format prometheus", prints("run_info{verdict=\"fail\""));
    EXPECT_THAT(rowbench("export all/8.json --format prometheus").out,
                testing::ContainsRegex(std::string("run_passed.[^}]*} ") + (faults.empty() ? "1" : "0")));
    EXPECT_EQ(prints(R"("verdict": "fail")")(rowbench("report all/8.json --format json --out page.html")),
              !faults.empty());
    EXPECT_EQ(read("page.html").find("<title>Pass") == std::string::npos, !faults.empty());
  }
};

TEST_F(OneVerdict, HoldsInEveryCommandForGeneratedReports) {
  shell("mkdir all");
  for (int day = 1; day < 8; ++day)
    write(fmt::format("all/{}.json", day), to_json_text(made_up_run("node1", day)));
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 30; ++trial) {
    Report report = made_up_run("node1", 8);
    report.telemetry.emplace();
    std::vector<std::string> faults;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if (trial < changes.size() ? i != trial : random() % 5 != 0) continue;
      changes[i].apply(report);
      if (changes[i].fault != nullptr) faults.emplace_back(changes[i].fault);
    }
    report.verdict_line = report.verdict == "pass" ? "PASS" : "FAIL";
    write("all/8.json", to_json_text(report));
    SCOPED_TRACE(trial);
    expect_agreement(faults);
  }
}

}  // namespace
}  // namespace rowbench::suite::test
