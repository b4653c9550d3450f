#include "bench/report/telemetry.hpp"

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "bench/qualify/telemetry/looks.hpp"
#include "bench/qualify/telemetry/monitor.hpp"
#include "bench/render/health_facts.hpp"
#include "bench/report/findings.hpp"

namespace rowbench::suite {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A library that is loaded answers to its name, whatever the search path.
Telemetry watch(const std::string& scenario) {
  EXPECT_NE(dlopen(ROWBENCH_STAND_IN_NVML "/libnvidia-ml.so.1", RTLD_NOW), nullptr);
  setenv("STAND_IN_NVML", scenario.c_str(), 1);
  Monitor monitor("GPU-1", Clock::now(), std::chrono::milliseconds(2));
  while (monitor.await_look().readings_taken < 24 && !monitor.telemetry().unavailable) {
  }
  return monitor.telemetry();
}

/// "severity kind: detail"
std::vector<std::string> findings(const std::string& scenario) {
  std::vector<std::string> lines;
  for (const Health::Finding& finding : findings_in(watch(scenario)))
    lines.push_back(finding.severity + ' ' + finding.kind + ": " + finding.detail);
  return lines;
}

TEST(Telemetry, FindsNothingInWhatIsNormal) {
  // The power cap, idleness, old corrected errors and remaps, a link that wakes up, and our own process.
  for (const char* scenario :
       {"", "reasons=0x4", "reasons=0x1", "ecc_corrected=7 lifetime_uncorrected=1 remapped=2",
        "generation=1>5 replays=9", "processes=0>1", "retirement_pending=- serial=-", "processes=1 desktop=1",
        "mig=1"}) {
    EXPECT_THAT(findings(scenario), IsEmpty()) << scenario;
  }
}

TEST(Telemetry, GivesEachRuleItsFinding) {
  for (const auto& [scenario, finding] : std::map<std::string, std::string>{
           {"xid=0>79", "faulty xid: the driver reported Xid 79"},
           {"ecc_uncorrected=1>3", "faulty ecc: 2 uncorrectable ECC errors during the run"},
           {"ecc_uncorrected=1", "faulty ecc: 1 uncorrectable ECC error since the driver was loaded"},
           {"ecc_corrected=5>6", "warning ecc: 1 corrected ECC error during the run"},
           {"xid=63", "warning xid: the driver reported Xid 63 (memory was marked for repair)"},
           {"xid=162", "warning xid"},
           {"sram=0>1", "faulty ecc: its SRAM"},
           {"unrepairable=1", "faulty remap: it has bad memory"},
           {"tpc_repair=1", "faulty remap: the repair of a memory channel or a TPC"},
           {"recovery=4", "faulty recovery: the driver asks for the GPU to be reset"},
           {"recovery=2", "faulty recovery: the driver asks for the machine"},
           {"recovery=3", "warning recovery"},
           {"inforom=error14", "faulty board: its InfoROM"},
           {"mhz=error8", "faulty board: its power cables"},
           {"mhz=1980>error11", "faulty board: the kernel has found"},
           {"reasons=0x21", "warning slowdown"},
           {"reasons=0x20 model=Tesla_T4", "warning slowdown"},
           {"reasons=0x20 model=NVIDIA_GeForce_RTX_4090", "warning slowdown"},
           {"reasons=0x40 model=Tesla_T4", "faulty slowdown"},
           {"ecc=0", "warning ecc: ECC is switched off"},
           {"remap_pending=0>1", "faulty remap: the repair of bad memory waits for a reset"},
           {"retirement_pending=1", "faulty remap: the repair"},
           {"remap_failed=1", "faulty remap: a bad row of memory could not be remapped"},
           {"reasons=0x24", "faulty slowdown: thermal slowdown"},
           {"reasons=0>0x8", "faulty slowdown: hardware slowdown"},
           {"reasons=0x40", "faulty slowdown: hardware thermal slowdown"},
           {"reasons=0x80", "faulty slowdown: power brake"},
           {"reasons=0x8>0", "warning slowdown: hardware slowdown held the clock down in 2 of"},
           {"celsius=87>60", "warning temperature: the GPU reached 87 °C, and its limit is 87"},
           {"power_limit=500000", "warning power_limit: the power limit is 500 W, under the default of 700"},
           {"width=8", "warning pcie: the PCIe link has 8 lanes of a possible 16"},
           {"generation=3", "warning pcie: the PCIe link ran at generation 3 of a possible 5"},
           {"replays=4>6", "warning pcie: 2 PCIe replays during the run"},
           {"mhz=1980>lost", "faulty lost: the GPU has fallen off the bus"},
           {"processes=1", "untested other_process: train.py (pid 5000001, 1.0 GiB) is using the GPU"},
           {"processes=0>2", "untested other_process: train.py (pid 5000002"},
           {"ecc_uncorrected=0>-", "warning unknown: NVML stopped answering about ECC errors"},
           {"processes=0>-", "warning unknown: NVML stopped answering about other processes"},
           {"power=600000>crash", "warning unknown: the telemetry ended after"}}) {
    EXPECT_THAT(findings(scenario), ElementsAre(HasSubstr(finding))) << scenario;
  }
}

TEST(Telemetry, DoesNotBlameTheGpuForWhatAnotherProcessCanCause) {
  EXPECT_THAT(findings("processes=1 xid=31"),
              ElementsAre(HasSubstr("warning xid"), HasSubstr("untested other_process")));
  EXPECT_THAT(findings("processes=1 xid=79"), Contains(HasSubstr("faulty xid")));
  EXPECT_THAT(findings("xid=31"), ElementsAre(HasSubstr("faulty xid")));
}

TEST(Telemetry, DoesNotAddUpSlowdownsThatPass) {
  Telemetry run;
  for (int look = 0; look < 1000; ++look)
    absorb(run, {.clock_causes = {{{"hardware slowdown", true, 1, 1 + look % 3}}}, .readings = {{}}});
  EXPECT_EQ(findings_in(run).at(0).severity, "warning");
}

TEST(Telemetry, KeepsAnErrorThatCameBeforeTheCounterStoppedAnswering) {
  Telemetry run;
  for (const std::optional<std::int64_t> errors : {std::optional<std::int64_t>(0), {2}, {}})
    absorb(run, {.after = {.ecc_uncorrected = errors}, .readings = {{}}});
  EXPECT_EQ(run.rise(&Telemetry::Counters::ecc_uncorrected), 2);
}

TEST(Telemetry, ShowsWhatIsNotSupportedAsUnknown) {
  const std::string scenario = "ecc_uncorrected=- events=- processes=- reasons=-";
  EXPECT_THAT(findings(scenario),
              ElementsAre("warning unknown: not known: ECC errors, Xids, slowdowns, other processes"));
  const std::vector<Fact> facts = condition_in(watch(scenario));
  for (const char* name : {"Uncorrectable ECC errors", "Xids", "Other processes", "Clock held down by",
                           "Peak memory temperature"})
    EXPECT_THAT(facts, Contains(Fact{name, "unknown"}));
  EXPECT_THAT(facts, Contains(Fact{"Peak power", "600 W, limit 700"}));
}

TEST(Telemetry, TellsOurProcessFromOneThatCameJustBeforeIt) {
  ProcessSieve sieve([](std::int64_t pid) { return pid >= 100; });
  const auto others_among = [&](const std::vector<std::int64_t>& pids) {
    std::vector<Telemetry::Process> processes(pids.size());
    for (std::size_t i = 0; i < pids.size(); ++i) processes[i].pid = pids[i];
    sieve.keep_others(processes);
    return processes.empty() ? 0 : processes.front().pid;
  };
  EXPECT_EQ(others_among({}), 0);
  EXPECT_EQ(others_among({7}), 0);
  EXPECT_EQ(others_among({7, 100}), 7);
  EXPECT_EQ(others_among({101, 7}), 7);
  EXPECT_EQ(others_among({7}), 7);
}

TEST(Telemetry, KeepsAShortEvenSeriesOfALongRun) {
  std::vector<Health::Traffic> series;
  for (int tick = 0; tick <= 36'000; ++tick) extend_series(series, {tick / 10.0});
  EXPECT_THAT(series.size(), testing::AllOf(testing::Ge(150), testing::Le(400)));
  EXPECT_EQ(series.front().seconds, 0);
  EXPECT_EQ(series.back().seconds, 3600);
  for (std::size_t i = 1; i < series.size(); ++i) EXPECT_LT(series[i].seconds - series[i - 1].seconds, 36);
}

}  // namespace
}  // namespace rowbench::suite
