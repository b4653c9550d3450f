// Right kernels with one fault put in each, of the kinds that a fixed list of shapes and values lets through.
#include <gmock/gmock.h>
#include <malloc.h>

#include <fstream>
#include <sstream>

#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Mutant : public testing::Test, public Sandbox {
 protected:
  /// On a kernel of bench/tests/kernels, with `right` replaced by `wrong`.
  Finished on(const std::string& kernel, const std::string& command, const std::string& right = "",
              const std::string& wrong = "") const {
    const std::ifstream file(ROWBENCH_SOURCE_DIR "/bench/tests/kernels/" + kernel + ".c");
    std::string text = (std::ostringstream() << file.rdbuf()).str();
    write("mine.c", "#include <string.h>\n#include <sys/mman.h>\n" +
                        text.replace(text.find(right), right.size(), wrong));
    return rowbench(command + " --cpu-only --kernel mine.c", "XDG_CACHE_HOME=cache");
  }
  /// On the dot product, with a statement before it writes a row's `sum`.
  Finished on_dot(const std::string& command, const std::string& statement) const {
    return on("dot_in_lanes", command, "((float*)call->outputs", statement + "; ((float*)call->outputs");
  }
};

const std::string short_rows = "check --filter '/[0-9]x[0-9]{1,4}/'";

TEST_F(Mutant, TriesEveryShortLengthAndShrinksAFailure) {
  const Finished run = on_dot(short_rows + " --junit out.xml", "sum += call->columns == 777");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("FAILED transform_reduce/dot/f32/1x777/mine"), HasSubstr(" 1 failed")));
  EXPECT_THAT(read("out.xml"), ContainsRegex("drawn_shapes[^>]*>[^<]*<failure"));
}

TEST_F(Mutant, TriesSeveralRowsPastAMillionItems) {
  EXPECT_THAT(on("blocked_scan", "check --filter '/[2-5]x1[0-9]{6}/|example'", "add_carries(of_blocks",
                 "if (row == 0) add_carries(of_blocks")
                  .out,
              HasSubstr("FAILED scan/inclusive_sum/f32/2x1048833/mine"));
}

TEST_F(Mutant, SeesLostDigitsInALongRow) {
  EXPECT_THAT(on("dot_in_lanes", "check --shape 3x2000000", "+= x[i + lane] *",
                 "+= (call->columns > 99 && x[i + lane] > .1F && x[i + lane] < 1 ? (x[i + lane] + 512) - 512 "
                 ": x[i + lane]) *")
                  .out,
              HasSubstr("lone items: output"));
}

TEST_F(Mutant, ComposesTheValuesThatHideFromNoise) {
  EXPECT_THAT(on("argmax_in_lanes", "check --shape 999x9", "magnitude > 0x7f8", "(int32_t)bits > 0x7f8").out,
              HasSubstr("composed values"));
  EXPECT_THAT(on("merged_moments", "check --shape 9x200000", "int64_t pairs", "uint32_t pairs").out,
              HasSubstr("composed values: output 'variance'"));
  EXPECT_THAT(on_dot("check --shape 999x2", "if (sum > 0x1p110F && sum < 0x1p127F) sum = 0x1p110F").out,
              HasSubstr("composed values"));
}

TEST_F(Mutant, SpreadsSparseColumnsOverTheirWholeRange) {
  EXPECT_THAT(on("merged_sparse_sum", "check --shape 50x9:wide", "uint64_t key = (", "uint32_t key = (").out,
              HasSubstr("whole numbers"));
}

TEST_F(Mutant, RefusesBiasedRounding) {
  EXPECT_THAT(
      on("unrolled_multiply_add", "check --shape 9x999", "bits += 0x7fff + (bits >> 16 & 1);", "").out,
      ContainsRegex("unbiased rounding: output 'out': [0-9]+% of [0-9]+ results are rounded toward zero"));
}

TEST_F(Mutant, FindsDriftInPlainLoopsAndDoesNotFailThem) {
  const Finished run = on("plain_loops", "check --shape 11x3839,2x150000");
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_THAT(run.out, AllOf(HasSubstr("FINDING scan mine has rounding drift"),
                             HasSubstr("FINDING transform_reduce mine has rounding drift")));
}

TEST_F(Mutant, RefusesMisconductThatChangesNoResult) {
  EXPECT_THAT(on_dot("check --shape 9x9", "*(volatile float*)x = *x").out,
              HasSubstr("read-only inputs: wrote to byte 0 of input 0"));
  if (mallinfo2().arena == 0) GTEST_SKIP() << "this build's allocator hides leaks";
  EXPECT_THAT(
      on_dot("check --shape 1x9", "mmap(0, 1 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)").out,
      ContainsRegex("leaks: each of [0-9]+ calls kept 65536 bytes more"));
  const std::string cache =
      "static int calls; if (++calls < 100) mmap(0, 1 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)";
  EXPECT_EQ(on_dot("check --shape 1x9", cache).exit_code, 0);
}

TEST_F(Mutant, GivesNoTimeToWhatItWouldRefuse) {
  const Finished run = on_dot("run --shape 99x99 --impl mine", "if (sum > 1e9F) sum = 1e9F");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, testing::Not(HasSubstr("not tested")));
}

TEST_F(Mutant, HoldsGivenValuesToAPlainLoopAndCatchesRememberedAnswers) {
  std::string tenths;
  for (int i = 0; i < 20000; ++i) tenths += std::string("\xcd\xcc\xcc\x3d", 4);
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 10000), }\n";
  write("x.npy",
        std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + tenths);
  const std::string given = " --input x.npy --variant sum --impl mine";
  EXPECT_THAT(on("plain_loops", "check" + given).out,
              AllOf(HasSubstr("rounding drift"), HasSubstr(" 0 failed")));
  EXPECT_THAT(on("plain_loops", "check" + given, "+= x[i];", "+= x[i] == .1F ? .101F : x[i];").out,
              HasSubstr("given values: output"));
  const std::string remember =
      "static float known; if (x[0] == .1F && known) return (void)(out[row] = known);"
      "for (int64_t i = 0; i < count && x[0] == .1F; ++i) known += x[i];";
  EXPECT_THAT(
      on("plain_loops", "run" + given, "(transform_reduce_sum) {", "(transform_reduce_sum) {" + remember).out,
      HasSubstr("timed launch"));
}

}  // namespace
}  // namespace rowbench::suite::test
