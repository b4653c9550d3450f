// `apply`, and `--input` for the other commands, as a user meets them.
#include <gmock/gmock.h>

#include <numeric>

#include "bench/cases/data_files/npy.hpp"
#include "bench/report/json.hpp"
#include "bench/tests/support/memory_file.hpp"
#include "bench/tests/support/program.hpp"
#include "conformance/device/hardware.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";

class OwnFiles : public testing::Test, public Sandbox {
 protected:
  OwnFiles() {
    write("x.npy", npy_bytes({{2, 4}, Array(Type::i32, {1, 2, 3, 4, 5, 6, 7, 8})}));
    write("a.mtx", banner + "3 3 3\n3 1 4\n1 3 0.5\n1 1 2\n");
    write("old.npy", "precious");
  }

  Finished apply(const std::string& arguments) const {
    return rowbench("apply " + arguments + " --impl host");
  }
  std::vector<double> values_in(const std::string& name) const {
    return values_of(DataFile::read(path(name)).tensor.values);
  }

  void expect_no_output(const Finished& run, int exit_code, const std::string& cause) const {
    EXPECT_EQ(run.exit_code, exit_code) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(read("old.npy"), "precious") << cause;
    EXPECT_EQ(shell("LC_ALL=C ls -A").out, ".err\n.out\na.mtx\nold.npy\nx.npy\n") << cause;
  }
};

TEST_F(OwnFiles, ApplyWritesEachOutput) {
  const Finished run = apply(
      "tuple_scan --variant inclusive_affine_soa --input x.npy x.npy "
      "--output old.npy --output new/h.npy.gz");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(values_in("old.npy"), ElementsAre(1, 2, 6, 24, 5, 30, 210, 1680));
  EXPECT_THAT(values_in("new/h.npy.gz"), ElementsAre(1, 4, 15, 64, 5, 36, 259, 2080));
  EXPECT_EQ(shell("gzip --test new/h.npy.gz").exit_code, 0);
}

TEST_F(OwnFiles, ApplyAddsAMatrixToItsTranspose) {
  ASSERT_EQ(apply("sparse_sum --input a.mtx --output sum.mtx").exit_code, 0);
  EXPECT_EQ(read("sum.mtx"), banner + "3 3 3\n1 1 4\n1 3 4.5\n3 1 4.5\n");
}

TEST_F(OwnFiles, ApplyTakesAMatrixAsRaggedRows) {
  ASSERT_EQ(apply("transform_reduce --input a.mtx --output sums.npy").exit_code, 0);
  EXPECT_THAT(values_in("sums.npy"), ElementsAre(2.5, 0, 4));
  ASSERT_EQ(apply("scan --input a.mtx --output scanned.mtx").exit_code, 0);
  EXPECT_EQ(read("scanned.mtx"), banner + "3 3 3\n1 1 2\n1 3 2.5\n3 1 4\n");
}

TEST_F(OwnFiles, AnAxisIsFollowedAndNamedInTheCase) {
  ASSERT_EQ(apply("scan --input x.npy --axis -2 --output sums.npy").exit_code, 0);
  EXPECT_THAT(values_in("sums.npy"), ElementsAre(1, 2, 3, 4, 6, 8, 10, 12));
  const Finished run =
      rowbench("run --cpu-only --primitive scan --variant inclusive_sum --input x.npy --axis 0");
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("inclusive_sum/i32/x.npy@8:axis0"));
  EXPECT_THAT(rowbench("list --input x.npy --axis 1").out, HasSubstr("inclusive_sum/i32/x.npy@8/host"));
}

TEST_F(OwnFiles, AnAxisThatCannotBeFollowedIsRefused) {
  const auto refuses = [&](const std::string& arguments, const std::string& cause) {
    expect_no_output(apply(arguments + " --output old.npy"), 2, cause);
  };
  refuses("scan --input x.npy --axis 2", "x.npy has the shape (2, 4), so --axis can be -2 to 1, not 2");
  refuses("scan --input x.npy --axis -3", "can be -2 to 1, not -3");
  refuses("scan --input x.npy --axis 0.5", "--axis takes a whole number, not '0.5'");
  refuses("scan --input a.mtx --axis 0", "--axis 0 needs dense arrays and no --offsets");
  refuses("transform --input x.npy x.npy x.npy --axis 0",
          "transform/multiply_add takes no --axis but the last");
  expect_no_output(rowbench("list --axis 0"), 2, "--axis needs --input");
}

TEST_F(OwnFiles, ApplyReadsAPipeAndWritesThroughALink) {
  const Finished run = shell("ln -s old.npy link.npy && gzip <x.npy | '" ROWBENCH_PROGRAM
                             "' apply transform_reduce --impl host --input /dev/stdin --output link.npy");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(values_in("old.npy"), ElementsAre(10, 26));
}

TEST_F(OwnFiles, ApplyKeepsAPrivateFilePrivate) {
  ASSERT_EQ(shell("chmod 600 old.npy").exit_code, 0);
  ASSERT_EQ(apply("scan --input x.npy --output old.npy").exit_code, 0);
  EXPECT_EQ(shell("stat -c %a old.npy").out, "600\n");
}

TEST_F(OwnFiles, ApplyLeavesNothingBehindAfterBadUsage) {
  const std::string two = "tuple_scan --input x.npy x.npy --output old.npy";
  const std::vector<std::pair<std::string, std::string>> usages{
      {"scam --input x.npy --output old.npy", "unknown primitive 'scam'"},
      {"scan --input x.npy", "--output is required"},
      {"scan --input old.npy --output old.npy", "old.npy: it is neither .npy nor Matrix Market"},
      {"scan --input a.mtx --type i32 --output old.npy", "a.mtx: i32 cannot hold the 0.5 at row 1, column 3"},
      {"sparse_sum --input a.mtx --output old.npy", "a sparse result is written as Matrix Market"},
      {"tuple_scan --variant inclusive_sum_aos --input x.npy x.npy --output p.mtx", "the shape (2, 4, 2)"},
      {two, "takes 2 --output files (first, second), not 1"},
      {two + " ./old.npy", "--output names ./old.npy twice"},
      {two + " x.npy/second.npy", "cannot write"},
      {two + " .", "cannot write"}};
  for (const auto& [arguments, cause] : usages) expect_no_output(apply(arguments), 2, cause);
}

TEST_F(OwnFiles, ApplyDoesNotReplaceAPipe) {
  ASSERT_EQ(shell("mkfifo pipe").exit_code, 0);
  EXPECT_THAT(apply("scan --input x.npy --output pipe").err,
              HasSubstr("cannot write pipe: it is not a file"));
  EXPECT_TRUE(std::filesystem::is_fifo(path("pipe")));
}

TEST_F(OwnFiles, ApplyLeavesNothingBehindAfterAFailure) {
  const std::string scan = "apply scan --input x.npy --output old.npy --impl ";
  expect_no_output(faulty(scan + "crashes"), 1, "the worker process crashed");
  expect_no_output(faulty(scan + "faults"), 1, "an illegal memory access");
  expect_no_output(faulty(scan + "interrupts"), 130, "");
  expect_no_output(faulty(scan + "right --type f32"), 2,
                   "right does not offer scan/inclusive_sum/f32/x.npy@8");
}

TEST_F(OwnFiles, ApplyReplacesNoOutputIfTheLastCannotBeWritten) {
  const MemoryFile zeros(npy_bytes({{4096}, Array(Type::f64, std::vector<double>(4096))}));
  const std::string inputs = zeros.path() + " " + zeros.path();
  expect_no_output(
      shell("trap '' XFSZ; ulimit -f 8; '" ROWBENCH_PROGRAM "' apply tuple_scan --impl host --input " +
            inputs + " --output small.npy.gz old.npy"),
      2, "File too large");
}

TEST_F(OwnFiles, ApplyUsesTheGpuIfThereIsOne) {
  const std::string scan = "apply scan --input x.npy --output old.npy";
  expect_no_output(rowbench(scan + " --device 99"), 2,
                   ROWBENCH_HAS_CUDA ? "the GPU cannot be used" : "this build has no CUDA");
  EXPECT_THAT(rowbench(scan).err, HasSubstr(has_nvidia_hardware() ? "x.npy@8/tuned wrote old.npy"
                                                                  : "x.npy@8/host wrote old.npy"));
}

TEST_F(OwnFiles, RowsThatMemoryCannotHoldAreRefused) {
  const MemoryFile tall(npy_bytes({{std::int64_t{1} << 48, 0}, Array(Type::f32, 0)}));
  expect_no_output(apply("transform_reduce --output old.npy --input " + tall.path()), 2,
                   "of memory, and there is");
}

TEST_F(OwnFiles, AHeaderThatClaimsMoreThanMemoryIsRefused) {
  const Finished run = shell("printf '%s\\n' '" + banner +
                             "' '9 9 999999999999999' | '" ROWBENCH_PROGRAM "' check --input /dev/stdin");
  expect_no_output(run, 2, "/dev/stdin: line 3: its 999999999999999 entries would need");
}

/// Large enough that converting it with OpenMP before the fork would hang the worker.
TEST_F(OwnFiles, RunTimesAFileUnderItsName) {
  std::vector<double> values(300'000);
  std::iota(values.begin(), values.end(), 0);
  write("my data/row 1.npy", npy_bytes({{3, 100'000}, Array(Type::f64, values)}));
  const Finished run =
      rowbench("run --cpu-only --variant sum --impl host --type f32 --input 'my data/row 1.npy'");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  const Report report = parse_report(read("results/report.json"));
  ASSERT_EQ(report.benchmarks.size(), 1);
  EXPECT_EQ(report.benchmarks[0].name, "transform_reduce/sum/f32/row_1.npy@300000/host");
}

TEST_F(OwnFiles, CheckFindsAFaultAndSaysHowToRepeatIt) {
  EXPECT_EQ(rowbench("check --cpu-only --input a.mtx").exit_code, 0);
  write("it's x.npy", read("x.npy"));
  const Finished first = faulty("check --cpu-only --impl wrong --input \"it's x.npy\"");
  ASSERT_EQ(first.exit_code, 1);
  const Finished second = shell(first.repeat_command() + " --cpu-only");
  EXPECT_THAT(second.out, AllOf(HasSubstr("it_s_x.npy@8/wrong"), HasSubstr("row 1, column 3")));
}

}  // namespace
}  // namespace rowbench::suite::test
