// The program on a real GPU. Where there is none, these are skipped.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <set>

#include "bench/report/json.hpp"
#include "bench/tests/support/program.hpp"
#include "conformance/device/hardware.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite::test {
namespace {

using testing::HasSubstr;

class OnGpu : public testing::Test, public Sandbox {
 protected:
  void SetUp() override {
    if (!has_nvidia_hardware()) GTEST_SKIP() << "this machine has no NVIDIA GPU";
  }
};

/// These fill the GPU, judge its speed or ask who else uses it, so no other test uses it meanwhile.
using AloneOnGpu = OnGpu;

TEST_F(OnGpu, TheLibraryConforms) {
  const Finished run = rowbench("check --require-gpu --impl tuned,canonical", "OMP_NUM_THREADS=6");
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("PASS: "));
}

TEST_F(OnGpu, ThePeersConform) {
  std::set<std::string> on_gpu;
  for (const Catalog catalog = Catalog::built_in(); const Primitive& primitive : catalog.primitives()) {
    for (const Implementation& each : primitive.implementations) {
      if (each.processor == Processor::gpu && each.role != Role::tuned) on_gpu.insert(each.name);
    }
  }
  const Finished run =
      rowbench(fmt::format("check --require-gpu --suite quick --impl {}", fmt::join(on_gpu, ",")));
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("PASS: "));
}

TEST_F(AloneOnGpu, EveryPlantedFaultIsCaught) {
  const Finished run = rowbench("check --require-gpu --self-test");
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("caught +gpu_synchronises +[^ ]* graph capture"));
}

TEST_F(AloneOnGpu, ARunDescribesTheDeviceAndItsCeilings) {
  const Finished run = rowbench("run --require-gpu --primitive scan --shape 1000x1000");
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  const auto report = parse_report(read("results/report.json"));
  EXPECT_EQ(report.verdict, "pass");
  ASSERT_TRUE(report.device && report.ceilings.copy && report.ceilings.read);
  EXPECT_THAT(report.device->uuid, testing::StartsWith("GPU-"));
  EXPECT_GT(report.benchmarks.front().sm_mhz, 100);
  EXPECT_THAT(report.telemetry.value().other_processes.value(), testing::IsEmpty());
  if (report.ceilings.theoretical) {
    EXPECT_LE(*report.ceilings.read, *report.ceilings.theoretical);
  }
  EXPECT_EQ(rowbench("run --shape 4x5 --impl tuned --min-bandwidth 101").exit_code, 1);
}

TEST_F(OnGpu, TimesWhatTheGpuMakesInEachPlacement) {
  const Finished run = rowbench(
      "run --require-gpu --shape "
      "99x1001:gpu,99x1001:gpu_shifted,99x1001:gpu_in_place,mostly_empty@99999:gpu_shifted_input");
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  for (const Measurement& m : parse_report(read("results/report.json")).benchmarks) {
    EXPECT_GT(m.enqueue_ns.value_or(0), 0) << m.name;
  }
}

TEST_F(OnGpu, JudgesAKernelFileBesideTuned) {
  const auto with_example = [&](const std::string& command) {
    return rowbench(
        command + " --require-gpu --kernel '" ROWBENCH_SOURCE_DIR "/examples/kernel_files/warp_sums.cu'",
        "XDG_CACHE_HOME=cache");
  };
  EXPECT_THAT(with_example("check").out, HasSubstr("PASS: "));
  EXPECT_THAT(with_example("run").out, testing::AllOf(HasSubstr("vs tuned"), HasSubstr("PASS: ")));
}

std::string misconduct(const Sandbox& sandbox, int fault, const std::string& command) {
  return sandbox
      .rowbench(command + " --kernel '" ROWBENCH_SOURCE_DIR "/bench/tests/kernels/misconduct.cu'",
                fmt::format("XDG_CACHE_HOME=cache FAULT={}", fault))
      .out;
}

/// Other processes' memory would hide it.
TEST_F(AloneOnGpu, RefusesALeak) {
  EXPECT_THAT(misconduct(*this, 4, "check --shape 9x99"), HasSubstr("leaks: each of"));
}

TEST_F(OnGpu, RefusesMisconductThatChangesNoResult) {
  EXPECT_THAT(misconduct(*this, 5, "run --shape 999x999 --impl misconduct --benchmark_repetitions 40"),
              HasSubstr("timed launch"));
  const std::string racing = misconduct(*this, 1, "check --shape 9x99");
  if (racing.find("not checked by compute-sanitizer") != std::string::npos) GTEST_SKIP() << racing;
  EXPECT_THAT(racing, HasSubstr("FAILED racecheck/misconduct"));
  EXPECT_THAT(misconduct(*this, 2, "check --shape 9x99"), HasSubstr("FAILED memcheck/misconduct"));
}

TEST_F(OnGpu, SkipsCusparseWhereItCannotBeLoaded) {
  write("libcusparse.so.12", "");
  const Finished run =
      rowbench("run --primitive sparse_sum --shape 40x50", "LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH");
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(read("results/report.json"), HasSubstr("cuSPARSE cannot be loaded"));
}

TEST_F(OnGpu, TimesMiddleSizesBesideACopy) {
  ASSERT_EQ(rowbench("run --suite middle --primitive scan,transform_reduce --impl tuned").exit_code, 0);
  for (const Measurement& m : parse_report(read("results/report.json")).benchmarks)
    EXPECT_GT((m.primitive == "scan" ? m.percent_of_copy : m.percent_of_read).value_or(0), 0) << m.name;
}

TEST_F(AloneOnGpu, QualifyCoversItAndNamesEachPlantedFault) {
  const Finished sound = rowbench("qualify --seconds 3");
  EXPECT_EQ(sound.exit_code, 0) << sound.out << sound.err;
  for (const auto& [fault, name] : {std::pair{"address", "FAULTY: bad address: offset 0x2a41230"},
                                    {"sm", "FAULTY: bad SM: SM 5 "},
                                    {"sm@1500", "FAULTY: bad SM: SM 5 "},
                                    {"unit@1500", "FAULTY: bad unit: tensor_cores on SM 5 "},
                                    {"fp16", "FAULTY: bad unit: fp16 on SM 5 "},
                                    {"upset@1500", "FAULTY: passing upset"}}) {
    EXPECT_THAT(rowbench(std::string("qualify --seconds 3 --plant ") + fault).out, HasSubstr(name));
  }
}

TEST_F(AloneOnGpu, AProfileHasACurveForCopyReadAndEachPrimitive) {
  ASSERT_EQ(rowbench("run --suite profile --primitive scan").exit_code, 0);
  const Profile profile = parse_report(read("results/report.json")).profile.value();
  ASSERT_EQ(profile.curves.size(), 3);
  for (const Profile::Curve& curve : profile.curves)
    EXPECT_TRUE(curve.launch_ns && curve.half_speed_bytes) << curve.name;
}

TEST_F(OnGpu, TimesAGraphUnderAnotherName) {
  EXPECT_THAT(rowbench("run --timing graph --primitive transform_reduce --shape 99x999").out,
              HasSubstr("PASS: "));
  EXPECT_THAT(read("results/report.json"), HasSubstr("99x999:graph/tuned"));
}

TEST_F(OnGpu, AHiddenGpuIsAnError) {
  const Finished run = rowbench("run --shape 4x5", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("the GPU cannot be used"));
}

}  // namespace
}  // namespace rowbench::suite::test
