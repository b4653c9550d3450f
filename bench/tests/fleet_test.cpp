#include "bench/analysis/fleet/fleet.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/tests/support/stand_in_machine.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {
namespace {

using namespace analysis;
using Lines = std::vector<std::string>;

/// Hosts n0, n1 and so on, with one GPU each.
Collection fleet_at(const std::vector<double>& speeds) {
  Collection collection;
  for (const double speed : speeds) {
    collection.reports.push_back(made_up_run(fmt::format("n{}", collection.reports.size()), 1, speed));
  }
  return collection;
}

Lines findings_in(const Collection& collection, const FleetOptions& options = {}) {
  Lines lines;
  for (const FleetFinding& finding : survey_fleet(collection, options).findings) {
    lines.push_back(finding.word() + ' ' + finding.host);
  }
  return lines;
}

TEST(Fleet, NamesASlowGpuByHostAndUuid) {
  EXPECT_EQ(describe(survey_fleet(fleet_at({1, 0.8, 1}), {})),
            "model    count  median copy  median read\n"
            "Model A      3    2000 GB/s    2000 GB/s\n"
            "SLOW n1 GPU-n1 (Model A)\n"
            "  copy: 1600 GB/s against its siblings' 2000 GB/s (-20.0%)\n"
            "  read: 1600 GB/s against its siblings' 2000 GB/s (-20.0%)\n"
            "  median scan case: 120 GB/s against its siblings' 150 GB/s (-20.0%)\n"
            "3 GPUs on 3 hosts: 1 slow\n");
}

TEST(Fleet, SaysThatASlowGpuRanCodeForAnother) {
  Collection collection = fleet_at({1, 0.8, 1});
  collection.reports[1].device->code_origin = "ptx";
  EXPECT_THAT(describe(survey_fleet(collection, {})),
              testing::HasSubstr("(-20.0%)\n  the code that ran was not built for this GPU"));
}

TEST(Fleet, FindsSlowGpusEvenWhenTheyAreHalfOfIt) {
  EXPECT_EQ(findings_in(fleet_at({1, 0.85})), Lines{"SLOW n1"});
  EXPECT_EQ(findings_in(fleet_at({0.5, 1, 0.5, 1.01})), (Lines{"SLOW n0", "SLOW n2"}));
}

TEST(Fleet, LetsNoSlowGpuExcuseAnother) {
  EXPECT_EQ(findings_in(fleet_at({1, 0.8, 0.6})), (Lines{"SLOW n1", "SLOW n2"}));
}

TEST(Fleet, KeepsAFindingUntilTheSameThingIsFoundWell) {
  const auto spoilers = {+[](Report& r) {
                           r.failed = {{r.benchmarks[4].name, "wrong"}}, r.verdict = "fail";
                         },
                         +[](Report& r) { r.telemetry = {.xids = {{48}}}; },
                         +[](Report& r) { r.benchmarks = made_up_run("n1", 1, 0.5).benchmarks; }};
  for (const auto spoil : spoilers) {
    Collection collection = fleet_at({1, 1, 1});
    spoil(collection.reports[1]);
    const Lines found = findings_in(collection);
    ASSERT_EQ(found.size(), 1);
    const auto run_again = [&](const std::string& host) -> Report& {
      return collection.reports.emplace_back(made_up_run(host, 2));
    };

    Report& narrow = run_again("n1");
    narrow.selection = "--shape 1000000x10";
    narrow.benchmarks.resize(1);
    EXPECT_EQ(findings_in(collection), found);
    for (const char* host : {"n0", "n1", "n2"}) {
      Report& other = run_again(host);
      other.suite = "quick";
      other.benchmarks.clear();
      for (int i = 0; i < 99; ++i) add_case(other, std::to_string(i), "tuned", 900);
    }
    EXPECT_EQ(findings_in(collection), found);
    Report& retry = run_again("n1");
    retry.complete = false;
    retry.benchmarks.clear();
    EXPECT_THAT(findings_in(collection), testing::Contains(found[0]));
    collection.reports.push_back(made_up_run("n1", 3));
    EXPECT_EQ(findings_in(collection), Lines{});
  }
}

TEST(Fleet, ToleratesASmallLagAWideScatterAndAFastSibling) {
  EXPECT_EQ(findings_in(fleet_at({1, 1, 1, 0.93})), Lines{});
  EXPECT_EQ(findings_in(fleet_at({1, 1, 1, 0.93}), {.threshold_percent = 5}), Lines{"SLOW n3"});
  EXPECT_EQ(findings_in(fleet_at({0.85, 0.9, 0.95, 1, 1.05, 1.1, 1.15})), Lines{});
  EXPECT_EQ(findings_in(fleet_at({1, 1, 1, 2})), Lines{});
}

TEST(Fleet, SeesSlowKernelsBehindHealthyCeilings) {
  Collection collection = fleet_at({1, 1, 0.7});
  collection.reports[2].ceilings = collection.reports[0].ceilings;
  EXPECT_EQ(findings_in(collection), Lines{"SLOW n2"});
}

TEST(Fleet, IgnoresOneDisturbedCaseAndTheHostsCpu) {
  Collection collection = fleet_at({1, 1, 1});
  collection.reports[0].benchmarks.front().bytes_per_second /= 10;
  Report& weak_host = collection.reports[1];
  std::erase_if(weak_host.benchmarks, [](const Measurement& m) { return m.impl != "host"; });
  for (Measurement& m : weak_host.benchmarks) m.bytes_per_second /= 2, m.percent_of_ceiling /= 2;
  EXPECT_EQ(findings_in(collection), Lines{});
}

TEST(Fleet, ComparesOnlyWithinAModel) {
  Collection collection = fleet_at({1, 1, 0.5});
  collection.reports[2].device->name = "Model B";
  EXPECT_EQ(findings_in(collection), Lines{});
}

TEST(Fleet, NamesWhatFailedStoppedOrIsMissing) {
  Collection collection = fleet_at({1, 1, 1});
  collection.reports[0].complete = false;
  collection.reports[1].failed.push_back({"a/case", "wrong"});
  collection.reports[2].context.host_name = "n2.example.org";
  EXPECT_EQ(findings_in(collection, {.expected_hosts = {"n0", "n2", "n7", "n7"}}),
            (Lines{"FAILED n1", "INCOMPLETE n0", "MISSING n7"}));
  EXPECT_EQ(findings_in(fleet_at({1}), {.gpus_per_host = 2}), Lines{"MISSING n0"});
}

TEST(Fleet, OfGpusDoesNotPassAHostThatLostItsOwn) {
  Collection collection = fleet_at({1, 1});
  collection.reports[1].device.reset();
  collection.reports[1].verdict = "cpu_only";
  EXPECT_EQ(findings_in(collection), Lines{"INCOMPLETE n1"});
  EXPECT_EQ(findings_in({{collection.reports[1]}}), Lines{});
}

TEST(Fleet, UsesTheLatestReportOfEachGpu) {
  Collection collection = fleet_at({1, 0.5});
  collection.reports.push_back(made_up_run("n1", 2));
  EXPECT_EQ(findings_in(collection), Lines{});
  EXPECT_EQ(survey_fleet(collection, {}).superseded, 1);
}

TEST(Fleet, DoesNotLetThePeersOutvoteTheLibrary) {
  Collection collection = fleet_at({1, 1, 1});
  for (Measurement& m : collection.reports[1].benchmarks) m.bytes_per_second *= m.impl == "tuned" ? 0.6 : 1;
  const Fleet fleet = survey_fleet(collection, {});
  ASSERT_EQ(findings_in(collection), Lines{"SLOW n1"});
  EXPECT_EQ(fleet.findings[0].detail,
            "median tuned scan case: 990 GB/s against its siblings' 1650 GB/s (-40.0%)");
}

TEST(Fleet, ComparesOnlyTheCasesThatTwoGpusShare) {
  for (const std::vector<double>& speeds : {std::vector{1.0, 0.85}, {1.0, 0.85, 1.0}}) {
    Collection collection = fleet_at(speeds);
    for (Report& report : collection.reports) {
      report.ceilings = collection.reports[0].ceilings;
      for (int i = 0; i < 30; ++i)
        add_case(report, fmt::format("{}{}", report.context.host_name, i), "tuned", 900);
    }
    EXPECT_EQ(findings_in(collection), Lines{"SLOW n1"});
  }
}

TEST(Fleet, FindsAWholeSlowRackInALargeFleet) {
  std::vector<double> speeds(150, 1);
  std::fill_n(speeds.begin(), 40, 0.8);
  Collection collection = fleet_at(speeds);
  for (Report& report : collection.reports) report.ceilings = {};
  EXPECT_EQ(findings_in(collection).size(), 40);
}

TEST(Fleet, DoesNotPassAGpuThatSkippedWhatItShouldHaveRun) {
  Collection collection = fleet_at({1, 1});
  for (Report& report : collection.reports) report.skipped = {{"scan/huge", "no memory"}};
  EXPECT_EQ(summarise(survey_fleet(collection, {})),
            "2 GPUs on 2 hosts: none failed, and none is slower than its siblings; 2 with skipped cases");
  Report& full = collection.reports[1];
  full.skipped.push_back({full.benchmarks.front().name, "no memory"});
  full.benchmarks.erase(full.benchmarks.begin());
  EXPECT_EQ(findings_in(collection), Lines{"INCOMPLETE n1"});
  full.benchmarks.resize(1);
  EXPECT_EQ(findings_in({{full}}), Lines{"INCOMPLETE n1"});
}

TEST(Fleet, SaysWhoseSpeedItCouldNotJudge) {
  EXPECT_EQ(summarise(survey_fleet(fleet_at({1}), {})),
            "1 GPU on 1 host: none failed, and none is slower than its siblings; 1 not judged for speed, for "
            "want of a sibling");
  Collection collection = fleet_at({1, 1});
  for (Measurement& m : collection.reports[0].benchmarks) m.name += "/other";
  EXPECT_TRUE(summarise(survey_fleet(collection, {})).ends_with("; 2 with no case in common with a sibling"));
}

TEST(Fleet, DoesNotTrustAnOldReport) {
  Collection collection = fleet_at({1, 1, 1});
  const std::optional<Instant> next_week = parse_date("2026-01-08"), next_year = parse_date("2027-01-01");
  EXPECT_EQ(verdict_of(survey_fleet(collection, {.now = next_week})), "Pass");
  EXPECT_EQ(verdict_of(survey_fleet(collection, {.now = next_year})), "Outdated");
  EXPECT_EQ(findings_in(collection, {.max_age_days = 2, .now = next_week}).size(), 3);
  collection.reports[0].context.date = "2024-01-01T03:00:00+00:00";
  EXPECT_EQ(findings_in(collection), Lines{"STALE n0"});
  collection.reports[2].context.date = "2036-01-01T03:00:00+00:00";
  EXPECT_EQ(findings_in(collection, {.now = next_week}), Lines{"STALE n0"});
}

TEST(Fleet, DoesNotHideAFailedSuiteBehindAnother) {
  Collection collection = fleet_at({1, 1});
  collection.reports[1].failed = {{"a/case", "wrong"}};
  collection.reports.emplace_back(made_up_run("n1", 2)).suite = "quick";
  EXPECT_EQ(survey_fleet(collection, {}).findings.at(0).detail,
            "suite standard at 2026-01-01 03:00: a/case: wrong");
  collection.reports.push_back(made_up_run("n1", 3));
  EXPECT_EQ(findings_in(collection), Lines{});
}

TEST(Fleet, KnowsAHostWithOrWithoutItsDomain) {
  const Collection collection{{made_up_run("n1"), made_up_run("n2.east")}};
  EXPECT_EQ(findings_in(collection, {.expected_hosts = {"n1.east", "N2", "n1"}}), Lines{});
  EXPECT_EQ(findings_in(collection, {.expected_hosts = {"n1.east", "n1.west", "n2.west", "n10"}}),
            (Lines{"MISSING n1.west", "MISSING n2.west", "MISSING n10"}));
}

class FleetOfFiles : public testing::Test, public Sandbox {};

TEST_F(FleetOfFiles, LetsNoPassHideTroubleByItsDate) {
  Report failed = made_up_run("n1"), later = failed;
  failed.failed = {{"a/case", "wrong"}};
  later.context.date = "2099-01-01T03:00:00+00:00";
  write("n0.json", to_json_text(made_up_run("n0")));
  for (const Report& bad : {failed, made_up_run("n1", 1, 0.5)}) {
    for (const Report& good : {made_up_run("n1"), later}) {
      for (const bool bad_first : {true, false}) {
        write("a.json", to_json_text(bad_first ? bad : good));
        write("b.json", to_json_text(bad_first ? good : bad));
        EXPECT_THAT(rowbench("report a.json b.json n0.json --fail-on-outlier").out,
                    testing::ContainsRegex("(FAILED|SLOW) n1"));
      }
    }
  }
}

TEST_F(FleetOfFiles, TakesExpectedHostsApartByAnyBlankButNeverNone) {
  write("a.json", to_json_text(made_up_run("n0")));
  EXPECT_THAT(rowbench("report a.json --fail-on-outlier --expect-host 'n0 n1\nn2, n3'").out,
              testing::HasSubstr(": 3 missing"));
  for (const char* none : {"''", "' '", ","})
    EXPECT_EQ(rowbench(std::string("report a.json --fail-on-outlier --expect-host ") + none).exit_code, 2)
        << none;
}

class EveryGpu : public testing::Test, public Sandbox {
 protected:
  /// Three GPUs, whose runs end with these exit codes. One with 2 cannot be opened.
  MachineResult run(const std::vector<int>& exit_codes) const {
    const RunOptions options{.report_file = path("report.json"), .labels = {{"node", "n0"}}};
    return run_on_every_gpu(3, options, [&](int gpu, const RunOptions& own) {
      const int exit_code = exit_codes.at(gpu);
      if (exit_code == 2) throw InputError("it fell off the bus\nsome advice");
      RunResult result{.report = made_up_run(fmt::format("{}", gpu)), .verdict = {.exit_code = exit_code}};
      result.report.labels = own.labels;
      if (exit_code > 128) result.tally.interruption = Interrupted{SIGINT};
      write_report_and_page(result.report, own);
      return result;
    });
  }
};

TEST_F(EveryGpu, GetsAFolderAndALabelAndTheGravestExitCodeCounts) {
  EXPECT_EQ(run({0, 1, 0}).exit_code, 1);
  for (const std::string gpu : {"0", "1", "2"}) {
    EXPECT_EQ(read_report(path("gpu" + gpu + "/report.json")).labels.at("gpu"), gpu);
  }
}

TEST_F(EveryGpu, ThatCannotBeUsedFailsInTheFleetUntilItIsMended) {
  run({0, 0, 0});
  MachineResult machine = run({0, 2, 0});
  EXPECT_EQ(machine.exit_code, 2);
  EXPECT_EQ(read_report(path("gpu1/report.json")).verdict, "fail");
  const Fleet fleet = survey_fleet(machine.collection, {.gpus_per_host = 3});
  ASSERT_EQ(fleet.findings.size(), 1);
  EXPECT_EQ(fleet.findings.front().subject(), "n0 GPU 1");
  EXPECT_EQ(fleet.findings.front().detail, "GPU 1: it fell off the bus");

  machine.collection.reports.push_back(run({0, 0, 0}).collection.reports[1]);
  EXPECT_EQ(findings_in(machine.collection), Lines{});
}

TEST_F(EveryGpu, AfterAnInterruptionIsLeftAloneAndCountedAsMissing) {
  const MachineResult machine = run({0, 130, 0});
  EXPECT_EQ(machine.exit_code, 130);
  EXPECT_FALSE(read_report(path("gpu2/report.json")).complete);
  EXPECT_EQ(findings_in(machine.collection, {.gpus_per_host = 3}), Lines{"MISSING n0"});
}

TEST_F(EveryGpu, AfterAnInterruptionKeepsNoEarlierPass) {
  run({0, 0, 0});
  run({130, 0, 0});
  EXPECT_FALSE(read_report(path("gpu2/report.json")).complete);
  EXPECT_EQ(read_report(path("gpu2/report.json.previous")).verdict, "pass");
}

TEST(Fleet, IsHealthyOnlyIfEveryGpuIsQualified) {
  const auto qualification = [](const std::string& host, const std::string& verdict, int day = 1) {
    Report report = made_up_run(host, day);
    report.suite = "qualify";
    report.health = {.verdict = verdict};
    if (verdict != "HEALTHY") report.failed = {{"kind", "the reason"}};
    return report;
  };
  const auto fleet_of = [](const Collection& collection) {
    const Fleet fleet = survey_fleet(collection, {});
    return verdict_of(fleet) + "; " + summarise(fleet);
  };
  Collection collection{{qualification("a", "HEALTHY"), made_up_run("a", 2), made_up_run("b", 2)}};
  EXPECT_EQ(fleet_of(collection),
            "Pass; 2 GPUs on 2 hosts: none failed, and none is slower than its siblings; 1 not qualified");
  for (const auto& [verdict, expected] :
       {std::pair{"HEALTHY", "Healthy; 2 GPUs on 2 hosts: none failed"},
        {"FAULTY", "Fail; 2 GPUs on 2 hosts: 1 failed"},
        {"SLOW", "Needs a look; 2 GPUs on 2 hosts: 1 slow"},
        {"UNTESTED", "Needs a look; 2 GPUs on 2 hosts: 1 incomplete, 1 slow"}}) {
    collection.reports.push_back(qualification("b", verdict, 3));
    EXPECT_THAT(fleet_of(collection), testing::StartsWith(expected));
  }
  collection = {{qualification("a", "HEALTHY"), qualification("b", "HEALTHY")}};
  const std::string sound = "Healthy; 2 GPUs on 2 hosts: none failed, and none is under its baseline";
  EXPECT_EQ(fleet_of(collection), sound + "; 2 of a model that has no measured baseline");
  for (Report& report : collection.reports) report.health->baseline = {.source = "built_in", .cards = 1};
  EXPECT_EQ(fleet_of(collection), sound);
}

TEST(Fleet, CarriesAHardwareErrorOfARunThatPassed) {
  Collection collection{{made_up_run("a"), made_up_run("b")}};
  collection.reports[1].telemetry = {.xids = {{48}}};
  EXPECT_THAT(describe(survey_fleet(collection, {})),
              testing::HasSubstr("FAILED b GPU-b (Model A)\n  hardware: the driver reported Xid 48"));
  collection.reports.emplace_back(made_up_run("b", 2)).suite = "quick";
  EXPECT_THAT(describe(survey_fleet(collection, {})),
              testing::HasSubstr("suite standard at 2026-01-01 03:00: hardware: the driver reported Xid 48"));
}

TEST(Fleet, GivesAGpuOneFindingOfEachKind) {
  Collection collection = fleet_at({1, 1});
  Report& troubled = collection.reports[1];
  troubled.skipped = {{troubled.benchmarks.back().name, "no room"}};
  troubled.benchmarks.pop_back();
  troubled.telemetry = {.xids = {{48}}, .other_processes = {{{.pid = 7}}}};
  EXPECT_EQ(findings_in(collection), (Lines{"FAILED n1", "INCOMPLETE n1"}));
}

}  // namespace
}  // namespace rowbench::suite::test
