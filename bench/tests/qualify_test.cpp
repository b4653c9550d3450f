// `qualify` as a user runs it, on stand-in GPUs.
#include <gmock/gmock.h>

#include "bench/qualify/verdict.hpp"
#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Qualify : public testing::Test, public Sandbox {
 protected:
  Finished qualify(const std::string& gpus, const std::string& flags = "",
                   const std::string& nvml = "") const {
    return shell(fmt::format(
        "LD_LIBRARY_PATH='{}':$LD_LIBRARY_PATH STAND_IN_GPUS='{}' STAND_IN_NVML='{}' '{}' qualify {} {}",
        ROWBENCH_STAND_IN_NVML, gpus, nvml, ROWBENCH_FAULTY_PROGRAM,
        flags.find("--seconds") == std::string::npos ? "--seconds 0.1" : "", flags));
  }
  Report report(const std::string& folder = "results") const {
    return read_report(path(folder + "/report.json"));
  }
  Health health(const std::string& folder = "results") const { return report(folder).health.value(); }
};

TEST_F(Qualify, CallsASoundGpuHealthyAndSavesItsFigures) {
  const Finished run = qualify("sound", "--save-baseline site.json", "processes=0>1");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, ContainsRegex("\nHEALTHY: Stand-in, 98.4% of the memory and 8 of 8 SMs covered, "
                                     "[0-9]+ launches.*has no baseline"));
  EXPECT_EQ(report().verdict, "pass");
  EXPECT_EQ(report().benchmarks.size(), 5);
  EXPECT_EQ(health().memory_covered, 63.0 / 64);
  EXPECT_EQ(health().known_answers_met, 4);
  EXPECT_EQ(health().power_limit_watts, 700);
  EXPECT_EQ(health().telemetry.serial, "1650001");
  EXPECT_THAT(read("results/report.html"), AllOf(HasSubstr(">HEALTHY<"), HasSubstr("1650001")));
  EXPECT_EQ(Baselines(path("site.json")).for_model("Stand-in", {}).figures.size(), 9);

  EXPECT_THAT(rowbench("export results --format prometheus").out,
              AllOf(HasSubstr("rowbench_health_info{verdict=\"HEALTHY\""),
                    HasSubstr("rowbench_gpu_findings{level=\"warning\"")));
}

/// The figures are those of `nvidia-smi -q -x` on sound, idle machines, from NVIDIA/k8s-test-infra at
/// 3b2b865d, in tests/e2e/go/assertions/nvidiasmi/testdata/hardware. A limit that is given as a margin, such
/// as 0, is no temperature.
TEST_F(Qualify, CallsRealSoundGpusHealthy) {
  const std::string older = "tpc_repair=- unrepairable=- ", newer = "retirement_pending=- threshold=0 ";
  for (const std::string& card : std::vector<std::string>{
           older +
               "model=Tesla_T4 max_generation=3 generation=3 width=8 lifetime_corrected=1 remapped=- sram=- "
               "celsius=33 threshold=85 power=33510 power_limit=70000 "
               "default_limit=70000 mhz=1590",
           older + "model=NVIDIA_A100-SXM4-40GB max_generation=4 generation=4 retirement_pending=- "
                   "celsius=33 memory_celsius=34 threshold=85 power=49680 power_limit=400000 "
                   "default_limit=400000 mhz=210",
           newer + "model=NVIDIA_L40S max_generation=4 generation=4 width=8 unrepairable=- celsius=29 "
                   "power=66160 power_limit=350000 default_limit=350000 mhz=2040",
           newer + "model=NVIDIA_H100_80GB_HBM3 replays=150 unrepairable=- celsius=29 memory_celsius=37 "
                   "power=68920 mhz=345",
           newer + "model=NVIDIA_B200 unrepairable=- celsius=39 memory_celsius=39 power=195790 "
                   "power_limit=1000000 default_limit=1000000 mhz=120",
           newer + "model=NVIDIA_GB200 celsius=27 memory_celsius=27 power=165930 power_limit=1200000 "
                   "default_limit=1200000 mhz=120"}) {
    EXPECT_THAT(qualify("sound", "", card + " reasons=1").out, HasSubstr("\nHEALTHY: ")) << card;
  }
}

TEST_F(Qualify, NamesABadUnitWithItsSm) {
  EXPECT_THAT(qualify("sound", "--plant unit").out, HasSubstr("FAULTY: bad unit: tensor_cores on SM 5 "));
  EXPECT_EQ(health().findings.at(0).unit, "tensor_cores");
  EXPECT_EQ(health().findings.at(0).sms, std::vector{5});
  EXPECT_FALSE(health().units.value().at(5).verified);
  EXPECT_THAT(qualify("sound", "--plant fp64@100").out,
              HasSubstr("FAULTY: bad unit: fp64 on SM 5 gives other results than the CPU"));
  EXPECT_THAT(qualify("sound", "--plant transfer@100").out, HasSubstr("FAULTY: bad transfer"));
}

TEST_F(Qualify, ReplaysAUsersKernelButDoesNotBlameTheGpuForIt) {
  setenv("XDG_CACHE_HOME", path("cache").c_str(), 1);
  const auto with = [&](const std::string& promise, const std::string& scale) {
    write("mine.c",
          "#define RESULT " + scale +
              " * sum\n#include <rowbench/kernel.h>\n"
              "ROWBENCH_KERNEL void rowbench_describe(rowbench_description* own) { own->reproducible = " +
              promise +
              "; }\n"
              R"(ROWBENCH_KERNEL int rowbench_scan_inclusive_sum_f64(const rowbench_call* call) {
  double sum = 0;
  for (int64_t i = 0; i < call->items; ++i) {
    sum = (i % call->columns ? sum : 0) + ((const double*)call->inputs[0])[i];
    ((double*)call->outputs[0])[i] = RESULT;
  }
  return 0;
})");
    return qualify("sound", "--kernel mine.c");
  };
  EXPECT_EQ(with("true", "1").exit_code, 0);
  EXPECT_EQ(report().benchmarks.back().impl, "mine");
  EXPECT_THAT(with("true", "2").out, AllOf(HasSubstr("UNTESTED: "), HasSubstr("is the kernel right?")));
  EXPECT_THAT(with("false", "1").err, HasSubstr("must promise to be `reproducible`"));
}

TEST(Publications, OnlyWarn) {
  EXPECT_TRUE(judge_by_publications("NVIDIA L40", {{"copy", 500e9}}).at(0).is_warning());
  EXPECT_TRUE(judge_by_publications("NVIDIA L40", {{"copy", 770e9}, {"scan", 1}}).empty());
}

TEST_F(Qualify, WritesAReportThatMatchesTheSchema) {
  if (!can_validate_reports()) GTEST_SKIP() << "python3-jsonschema is not installed";
  qualify("sound", "", "processes=0>1");
  EXPECT_TRUE(matches_schema("results/report.json"));
}

TEST_F(Qualify, LoadsAllGpusAndGivesEachItsOwnVerdict) {
  const Finished run = qualify("faults closed dies crowded", "--device all --save-baseline site.json");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, AllOf(HasSubstr("GPU 0\n"),
                             HasSubstr("\nFAULTY: work on the GPU failed: an illegal instruction"),
                             HasSubstr("\nUNTESTED: opening the GPU failed"),
                             HasSubstr("\nUNTESTED: the worker process crashed: Killed"),
                             HasSubstr("\nUNTESTED: only 50.0% of the memory"),
                             HasSubstr("4 GPUs on 1 host: 1 failed, 3 incomplete")));
  EXPECT_FALSE(std::filesystem::exists(path("site.json")));
  EXPECT_THAT(read("results/report.html"), Not(HasSubstr(">HEALTHY<")));

  EXPECT_EQ(qualify("closed", "--device all").exit_code, 2);
  EXPECT_THAT(health("results/gpu3").findings.at(0).detail, HasSubstr("CUDA no longer sees it"));
}

TEST_F(Qualify, OnAllGpusSetsAsideTheReportOfARunOnOne) {
  EXPECT_EQ(qualify("sound").exit_code, 0);
  EXPECT_EQ(qualify("faults", "--device all").exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(path("results/report.json")));
  EXPECT_EQ(read_report(path("results/report.json.previous")).verdict, "pass");
}

TEST_F(Qualify, NamesAPlantedFaultAndSaysThatItWasPlanted) {
  const Finished run = qualify("sound", "--plant sm");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, ContainsRegex("\nFAULTY: bad SM: SM 5 .*was planted"));
  EXPECT_THAT(health().findings.at(0).sms.value(), ElementsAre(5));
}

TEST_F(Qualify, KeepsWhatItFoundWhenInterrupted) {
  EXPECT_EQ(qualify("interrupts", "--seconds 3600 --plant upset@70").exit_code, 130);
  EXPECT_FALSE(report().complete);
  EXPECT_EQ(health().verdict, "FAULTY");
  EXPECT_THAT(health().findings.at(0),
              AllOf(Field(&Health::Finding::kind, "upset"), Field(&Health::Finding::bits, 1)));
}

TEST_F(Qualify, FailsAGpuThatHangs) {
  const Finished run = qualify("hangs", "--time-limit 3", "xid=0>109");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("Xid 109"), HasSubstr("faulty gpu_error: no answer within the time limit")));
}

TEST_F(Qualify, LeavesABusyGpuAloneAndNamesTheProcess) {
  const Finished run = qualify("faults", "", "processes=1");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out, HasSubstr("\nUNTESTED: train.py (pid 5000001, 1.0 GiB) is using the GPU"));
  EXPECT_EQ(health().launches_verified, 0);
}

TEST_F(Qualify, WritesAReportWithoutAGpu) {
  const Finished run = rowbench("qualify", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(report().verdict_line.value(), StartsWith("UNTESTED: no GPU can be used"));
  EXPECT_EQ(report().verdict, "fail");
}

TEST_F(Qualify, RefusesBadInputBeforeItReplacesAnything) {
  write("notes.json", "{}");
  write(
      "zero.json",
      R"({"schema_version": 1, "cards": [{"model": "A", "uuid": "B", "figures": [{"name": "copy", "bytes_per_second": 0}]}]})");
  for (const auto& [flags, cause] : std::map<std::string, std::string>{
           {"--seconds 0", "--seconds must be more than 0"},
           {"--plant fire", "the choices are address, sm, upset"},
           {"--baseline absent.json", "cannot read absent.json"},
           {"--baseline zero.json", "cards[0].figures[0].bytes_per_second is 0"},
           {"--save-baseline results/report.json", "the run's own results go there"},
           {"--device all --save-baseline results/gpu1/report.json", "the run's own results go there"},
           {"--save-baseline notes.json", "it is not a baseline"}}) {
    const Finished run = qualify("sound", flags);
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_EQ(read("notes.json"), "{}");
  EXPECT_FALSE(std::filesystem::exists(path("results/report.json")));
}

/// A whole examination, with a copy of that rate.
Report examined(double copy, const std::string& uuid = "GPU-1") {
  Report report = made_up_report({});
  report.device->uuid = uuid;
  report.ceilings.theoretical = 3350e9;
  report.health = {
      .memory_covered = 0.99, .sms_covered = 1, .sms = 8, .figures = {{"copy", copy}, {"to_gpu", 50e9}}};
  return report;
}

TEST_F(Qualify, IsSlowAgainstABaselineEightPercentHigher) {
  const auto verdict = [&](Report report) {
    return judge_health(std::move(report), {}, Baselines(path("site.json")), {}).health->verdict;
  };
  save_card(examined(9999e9), path("site.json"));
  save_card(examined(3240e9), path("site.json"));
  EXPECT_EQ(verdict(examined(3000e9)), "SLOW");
  EXPECT_EQ(verdict(examined(3100e9)), "HEALTHY");
  Report other = examined(3000e9);
  other.device->name = "Model B";
  EXPECT_EQ(verdict(other), "UNTESTED");

  save_card(examined(3000e9, "GPU-2"), path("site.json"));
  save_card(examined(3060e9, "GPU-3"), path("site.json"));
  const Health::Baseline baseline = Baselines(path("site.json")).for_model("Model A", {});
  EXPECT_EQ(baseline.cards, 3);
  EXPECT_EQ(baseline.find("copy")->bytes_per_second, 3060e9);
  EXPECT_DOUBLE_EQ(baseline.find("copy")->tolerance, 0.05 + 120.0 / 3060);
}

TEST_F(Qualify, CountsLanesAgainstAGpuOnlyWhereTheSitesCardsHadMore) {
  const auto verdict = [](int lanes, const Baselines& baselines) {
    const Telemetry telemetry{.pcie = {.width = lanes}, .pcie_possible = {.width = 16}};
    return judge_health(examined(3000e9), telemetry, baselines, {}).health->verdict;
  };
  const auto site_with = [&](const std::string& uuid, std::optional<int> lanes) {
    Report card = examined(3000e9, uuid);
    card.health->telemetry.pcie.width = lanes;
    save_card(card, path("site.json"));
    return Baselines(path("site.json"));
  };
  EXPECT_EQ(verdict(8, Baselines()), "HEALTHY");
  EXPECT_EQ(verdict(8, site_with("GPU-1", std::nullopt)), "HEALTHY");
  EXPECT_EQ(verdict(16, site_with("GPU-2", 16)), "HEALTHY");
  EXPECT_EQ(verdict(8, site_with("GPU-2", 16)), "SLOW");
  EXPECT_EQ(verdict(8, site_with("GPU-3", 8)), "HEALTHY");
  EXPECT_EQ(verdict(4, site_with("GPU-3", 8)), "SLOW");
}

TEST(HealthVerdict, HoldsKnownModelsToTheirFiguresAndOthersToTheory) {
  const auto judged = [](const std::string& model, double copy, double to_gpu = 50e9) {
    Report report = examined(copy);
    report.device->name = model;
    report.health->figures.back().bytes_per_second = to_gpu;
    return judge_health(report, {}, Baselines(), {}).health.value();
  };
  EXPECT_EQ(judged("Model A", 2400e9).verdict, "HEALTHY");
  EXPECT_EQ(judged("Model A", 2300e9).verdict, "SLOW");
  EXPECT_EQ(judged("NVIDIA H100 80GB HBM3", 2800e9).verdict, "SLOW");
  EXPECT_EQ(judged("NVIDIA H200", 3050e9).verdict, "SLOW");
  const Health in_an_older_host = judged("NVIDIA H100 80GB HBM3", 3050e9, 20e9);
  EXPECT_EQ(in_an_older_host.verdict, "HEALTHY");
  EXPECT_THAT(in_an_older_host.findings,
              testing::Contains(Field(&Health::Finding::detail, StartsWith("to_gpu runs at 20"))));
}

TEST_F(Qualify, DoesNotBlameTheGpuForCodeThatWasBuiltForAnother) {
  const auto judged = [](const std::string& origin, double copy, double scan, const Baselines& baselines) {
    Report report = examined(copy);
    report.device->name = "NVIDIA H100 80GB HBM3";
    report.device->code_origin = origin;
    report.health->figures.push_back({"scan", scan});
    return judge_health(report, {}, baselines, {});
  };
  const auto line = [&](const auto&... arguments) { return judged(arguments...).verdict_line.value(); };
  EXPECT_THAT(line("native", 3050e9, 1500e9, Baselines()),
              AllOf(StartsWith("SLOW: scan"), Not(HasSubstr("not built for this GPU"))));
  EXPECT_THAT(line("ptx", 3050e9, 1500e9, Baselines()),
              AllOf(StartsWith("HEALTHY"), HasSubstr("not built for this GPU"),
                    HasSubstr("only its memory's speed was judged")));
  EXPECT_THAT(line("ptx", 2000e9, 1500e9, Baselines()), StartsWith("SLOW: copy"));

  save_card(judged("ptx", 3050e9, 1500e9, Baselines()), path("site.json"));
  EXPECT_THAT(line("ptx", 3050e9, 1000e9, Baselines(path("site.json"))),
              AllOf(StartsWith("SLOW: scan"), HasSubstr("not built for this GPU")));
}

TEST(HealthVerdict, TakesPowerFromTheSteadyPhasesAndSaysWhatIsUnknown) {
  Report report = examined(3000e9);
  report.health->phases = {{"preparing", 0, 1}, {"steady", 1, 3}, {"pulsed", 3, 4}};
  report.health->traffic = {{1, 0}, {3, 6000e9}, {4, 7000e9}};
  const Telemetry telemetry{
      .uuid = "GPU-1", .readings = {{0, {}, 0}, {1, {}, 100}, {2, {}, 650}, {3, {}, 1300}, {4, {}, 1600}}};
  const Report judged = judge_health(report, telemetry, Baselines(), {});
  EXPECT_EQ(judged.health->power_watts, 600);
  EXPECT_EQ(judged.health->gigabytes_per_joule, 5);
  EXPECT_THAT(*judged.verdict_line, AllOf(StartsWith("HEALTHY"), HasSubstr("not known: ECC errors")));

  report.health->sms_covered = 0.875;
  EXPECT_THAT(*judge_health(report, telemetry, Baselines(), {}).verdict_line,
              StartsWith("UNTESTED: only 7 of 8 SMs"));
}

}  // namespace
}  // namespace rowbench::suite::test
