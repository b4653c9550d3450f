// `--kernel`, as a user meets it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/cases/data_files/npy.hpp"
#include "bench/report/json.hpp"
#include "bench/tests/support/kernel_file.hpp"
#include "bench/tests/support/memory_file.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(KernelFile, IsCheckedAloneOnWhatItOffers) {
  const Finished run = with("check --cpu-only --suite quick --kernel '" ROWBENCH_SOURCE_DIR
                            "/examples/kernel_files/row_sums.c'");
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("11 cases verified, 0 failed, 0 skipped\n"));
}

TEST_F(KernelFile, ThatDoesNotCompileReplacesTheEarlierPass) {
  write("mine.c", row_maxima());
  const std::string command = "run --cpu-only --kernel mine.c --shape 9x9";
  ASSERT_EQ(with(command).exit_code, 0);
  const Report earlier = parse_report(read("results/report.json"));
  write("mine.c", "nonsense");
  EXPECT_EQ(with(command).exit_code, 2);
  const Report report = parse_report(read("results/report.json"));
  EXPECT_EQ(report.verdict, "fail");
  EXPECT_THAT(report.failed.at(0).reason, HasSubstr("cannot compile"));
  EXPECT_EQ(report.selection, earlier.selection);
  EXPECT_EQ(parse_report(read("results/report.json.previous")).verdict, earlier.verdict);
}

TEST_F(KernelFile, HasTheTimeLimitAsItLoads) {
  write("mine.c", row_maxima("", "for (;;) {}"));
  EXPECT_THAT(check("mine.c --time-limit 0.5").err,
              HasSubstr("cannot load mine.c: no answer within the time limit"));
}

TEST_F(KernelFile, ThatForksAndAbortsHasCrashed) {
  write("mine.c", "#include <stdlib.h>\n#include <unistd.h>\n" +
                      row_maxima("if (!fork()) close(1), close(2), sleep(5), _exit(0); abort();"));
  EXPECT_THAT(check("mine.c --time-limit 3").out,
              AllOf(HasSubstr("crashed: Aborted"), Not(HasSubstr("time limit of"))));
}

TEST_F(KernelFile, LeavesNoFolderIfItsCompilationIsInterrupted) {
  write("mine.c", row_maxima());
  write("cc.sh", "kill -INT $(cat pid)");
  const Finished run =
      shell("XDG_CACHE_HOME=cache CC='sh cc.sh' sh -c 'echo $$ >pid; exec \"" ROWBENCH_PROGRAM
            "\" list --kernel mine.c'");
  EXPECT_EQ(run.exit_code, 130);
  EXPECT_THAT(shell("ls cache/rowbench").out, Not(HasSubstr("work-")));
}

TEST_F(KernelFile, HasThreadsThatWaitWithoutSpinningUnlessTheUserSaysOtherwise) {
  const auto shown = [&](const char* setting) {
    return shell(fmt::format("XDG_CACHE_HOME=cache OMP_DISPLAY_ENV=verbose env {} '{}' check --cpu-only "
                             "--primitive transform --impl host --shape 1x99999",
                             setting, ROWBENCH_PROGRAM))
        .err;
  };
  const char* const passive = "GOMP_SPINCOUNT = '0'|KMP_BLOCKTIME='0";
  EXPECT_THAT(shown("-u OMP_WAIT_POLICY"), ContainsRegex(passive));
  EXPECT_THAT(shown("OMP_WAIT_POLICY=active"), Not(ContainsRegex(passive)));
}

TEST_F(KernelFile, IsTimedBesideItsRivals) {
  write("mine.c", row_maxima());
  const Finished run = with("run --cpu-only --kernel mine.c --shape 100x100");
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(run.out, AllOf(HasSubstr("vs host"), ContainsRegex("max/i32/100x100 +mine")));
  const auto report = parse_report(read("results/report.json"));
  EXPECT_THAT(report.roles,
              testing::IsSupersetOf({testing::Pair("mine", "user"), testing::Pair("host", "host")}));
  EXPECT_EQ(report.benchmarks.size(), 2);
  EXPECT_EQ(report.selection, "--kernel mine --shape 100x100");
  EXPECT_EQ(report.suite, "quick");
  EXPECT_THAT(with("list --kernel mine.c --suite headline").out, HasSubstr("max/i32/1x268435456/mine\n"));
  EXPECT_EQ(with("list --kernel mine.c --impl reference --shape 2x2").out,
            "transform_reduce/max/i32/2x2/mine\ntransform_reduce/max/i32/2x2/reference\n");
}

TEST_F(KernelFile, KeepsItsThreadCountToItself) {
  write("mine.c", "#include <omp.h>\n" + row_maxima("static int calls; if (!calls++) omp_set_num_threads(1);"
                                                    "if (omp_get_max_threads() != 1) return 1;"));
  const Finished run = with("run --cpu-only --kernel mine.c --shape 10x10,20x20", "OMP_NUM_THREADS=3");
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  std::vector<int> of_host;
  const auto report = parse_report(read("results/report.json"));
  for (const Measurement& m : report.benchmarks) {
    if (m.impl == "host") of_host.push_back(m.threads);
  }
  EXPECT_THAT(of_host, ElementsAre(3, 3));
}

TEST_F(KernelFile, FailsOnlyTheCaseThatGoesWrong) {
  for (const auto& [fault, cause] : std::vector<std::pair<std::string, std::string>>{
           {"out[1] += 1;", "row 1"},
           {"return 7;", "rowbench_transform_reduce_max_i32 returned 7"},
           {"__builtin_trap();", "the worker process"},
           {"struct Own : std::exception { const char* what() const noexcept { return \"no way\"; } }; throw "
            "Own();",
            "no way"},
           {"out[3] = 0;", "output"}}) {
    write("my file.cpp", "#include <exception>\n" + row_maxima("if (call->columns == 5) { " + fault + " }"));
    const Finished run = check("'my file.cpp' --kernel-name mine");
    EXPECT_EQ(run.exit_code, 1) << run.out << run.err;
    EXPECT_THAT(run.out,
                AllOf(HasSubstr(cause), HasSubstr("1 case verified, 1 failed"),
                      HasSubstr("--shape 3x5 --kernel 'my file.cpp' --kernel-name mine --seed 1\n")));
  }
}

TEST_F(KernelFile, IsHeldToItsPromisesAndGivenOnlyItsShapes) {
  const std::string needs_alignment = "if ((size_t)x % 256 != 0) return 1;";
  write("modest.c", row_maxima(needs_alignment, "own->regular_rows_only = true;"));
  EXPECT_THAT(check("modest.c").out, HasSubstr("1 case verified, 0 failed"));
  write("bold.c", row_maxima(needs_alignment, "own->any_alignment = true;"));
  EXPECT_THAT(check("bold.c").out, HasSubstr("shifted pointers"));
  write("picky.c", row_maxima("",
                              "own->shortest_row = 8; own->longest_row = 16; own->row_multiple = 4;"
                              "own->size_limit = 100;"));
  EXPECT_EQ(with("list --check --kernel picky.c --shape 1x4,1x8,1x9,1x16,1x20,7x16,8+8").out,
            "transform_reduce/max/i32/1x8/picky\ntransform_reduce/max/i32/1x16/picky\n");
}

TEST_F(KernelFile, GetsGuardedScratchAndItsOffsets) {
  const auto using_scratch = [&](int bytes_per_row) {
    write("mine.c",
          row_maxima(R"(const rowbench_layout* rows = &call->operands[0];
      for (int64_t r = 0; r < call->rows; ++r) ((int32_t*)call->scratch)[r] = out[r];
      if (rows->host_offsets) return (rows->offsets ? rows->offsets[3] : rows->wide_offsets[3]) != 72;)",
                     "own->wide_offsets = true;") +
              fmt::format("ROWBENCH_KERNEL size_t rowbench_scratch_bytes(const rowbench_call* call) "
                          "{{ return call->inputs[0] ? 0 : {} * call->rows; }}",
                          bytes_per_row));
    return check("mine.c").out;
  };
  EXPECT_THAT(using_scratch(4), HasSubstr("2 cases verified, 0 failed"));
  EXPECT_THAT(using_scratch(3), AllOf(HasSubstr("the scratch"), HasSubstr("2 failed")));
}

TEST_F(KernelFile, FailsIfItReadsPastItsOffsets) {
  write("mine.c", row_maxima("if (rowbench_row_begin(call, call->rows + 1) == 12345) return 1;"));
  const Finished run = with("check --cpu-only --suite quick --kernel mine.c");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("read or wrote 0 bytes past the end of the offsets\n"));
}

#ifdef __x86_64__
TEST_F(KernelFile, CannotMakeTheReferenceFlushSubnormalsToo) {
  const auto flushing = [&](const std::string& command, const std::string& description) {
    write("mine.c", fmt::format(R"(#include <rowbench/kernel.h>
#include <xmmintrin.h>
ROWBENCH_KERNEL void rowbench_describe(rowbench_description* own) {{ {} }}
ROWBENCH_KERNEL int rowbench_transform_reduce_sum_f32(const rowbench_call* call) {{
  _mm_setcsr(_mm_getcsr() | 0x8040);
#pragma omp parallel
  _mm_setcsr(_mm_getcsr() | 0x8040);
  for (int64_t row = 0; row < call->rows; ++row) {{
    double sum = 0;
    for (int64_t i = rowbench_row_begin(call, row); i < rowbench_row_begin(call, row + 1); ++i)
      sum += ((const float*)call->inputs[0])[i];
    ((float*)call->outputs[0])[row] = (float)sum;
  }}
  return 0;
}})",
                                description));
    return with(command + " --cpu-only --kernel mine.c").out;
  };
  EXPECT_THAT(
      flushing("check --shape 3x5,2000x50 --impl host", "own->subnormals = true;"),
      AllOf(HasSubstr("2000x50/mine\n  subnormals: output"), HasSubstr("2 cases verified, 2 failed")));
  EXPECT_THAT(flushing("check --soak 1", ""),
              AllOf(HasSubstr("mine is wrong on subnormals"), HasSubstr("; findings in ")));
}
#endif

TEST_F(KernelFile, IsSoakedOnlyOnTheShapesThatItTakes) {
  for (const auto& [limits, taken] :
       {std::pair{"own->row_multiple = 4;", "call->columns % 4 == 0"},
        {"own->shortest_row = own->longest_row = 1537;", "call->columns == 1537"}}) {
    write("picky.c", row_maxima(fmt::format("if (!({})) return 1;", taken), limits));
    const Finished run = with("check --cpu-only --soak 0.5 --kernel picky.c");
    EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  }
}

TEST_F(KernelFile, GetsTheLayoutsThatItTakes) {
  write("mine.c", R"(#include <rowbench/kernel.h>
ROWBENCH_KERNEL void rowbench_describe(rowbench_description* own) {
  own->any_axis = own->pitched_rows = own->head_flags = own->keys = own->regular_rows_only = true;
}
ROWBENCH_KERNEL int rowbench_scan_inclusive_sum_i32(const rowbench_call* call) {
  const uint32_t* x = call->inputs[0];
  uint32_t* out = call->outputs[0];
  for (int64_t i = 0; i < call->items; ++i) {
    const int64_t at = rowbench_row_start(call, i / call->columns) + i % call->columns * call->inner;
    const bool begins = call->head_flags ? call->head_flags[i]
                        : call->keys     ? i == 0 || call->keys[i] != call->keys[i - 1]
                                         : i % call->columns == 0;
    out[at] = x[at] + (begins ? 0 : out[at - call->inner]);
  }
  return 0;
})");
  const Finished run =
      with("check --cpu-only --kernel mine.c --shape 3x5,2x3x5,3x5:pitch9,3x5:flags,3x5:keys");
  EXPECT_THAT(run.out, HasSubstr("5 cases verified, 0 failed")) << run.err;
}

TEST_F(KernelFile, IsNeverReplacedByAnOutput) {
  const std::string header = "#define STATUS 0",
                    source = "#include \"mine.h\"\n" + row_maxima("return STATUS;");
  write("mine.h", header);
  write("mine.c", source);
  ASSERT_EQ(shell("ln -s mine.c link.xml").exit_code, 0);
  for (const std::string command : {"check --junit mine.c", "check --junit link.xml", "check --junit mine.h",
                                    "run --benchmark_out ./mine.c", "run --benchmark_out mine.h"}) {
    const Finished run = with(command + " --cpu-only --shape 3x5 --kernel mine.c");
    EXPECT_EQ(run.exit_code, 2) << command;
    EXPECT_THAT(run.err, HasSubstr("it would replace"));
  }
  EXPECT_EQ(read("mine.c"), source);
  EXPECT_EQ(read("mine.h"), header);
}

TEST_F(KernelFile, MayBeALibraryThatSaysWhereItRuns) {
  const auto library_with = [&](const std::string& description) {
    write("mine.c", row_maxima("", description));
    EXPECT_EQ(
        shell("cc -shared -fPIC -I'" ROWBENCH_SOURCE_DIR "/kernels/include' -o mine.so mine.c").exit_code, 0);
    return check("mine.so");
  };
  EXPECT_THAT(library_with("own->processor = ROWBENCH_CPU;").out, HasSubstr("2 cases verified, 0 failed"));
  EXPECT_THAT(library_with("").err, HasSubstr("mine.so must set `processor`"));
}

TEST_F(KernelFile, CannotChangeTheArithmeticByBeingLoaded) {
  write(
      "mine.c",
      "#include <fenv.h>\n__attribute__((constructor)) static void start(void) { fesetround(FE_UPWARD); }\n" +
          row_maxima("return fegetround() != FE_TONEAREST;"));
  EXPECT_THAT(check("mine.c").out, HasSubstr("2 cases verified, 0 failed"));
}

TEST_F(KernelFile, ForAGpuIsNeverPassedWithoutOne) {
  const Finished run = check("'" ROWBENCH_SOURCE_DIR "/examples/kernel_files/warp_sums.cu'");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.out + run.err,
              HasSubstr(ROWBENCH_HAS_CUDA ? "NOTHING RAN: 0 cases verified, 0 failed, 2 skipped"
                                          : "is for a GPU, and this build has no CUDA"));
}

TEST_F(KernelFile, IsRefusedWithTheCause) {
  const auto with_function = [](const std::string& name) {
    return row_maxima() +
           fmt::format("ROWBENCH_KERNEL int {}(const rowbench_call* call) {{ return 0; }}", name);
  };
  write("mine.c", row_maxima());
  write("host.c", row_maxima());
  write("a,b.c", row_maxima());
  write("empty.c", "");
  write("text.so", "not a library");
  write("syntax.c", row_maxima("misspelt = 1;"));
  write("unlinked.c", row_maxima("int absent(void); absent();"));
  write("dies.c", row_maxima("", "__builtin_trap();"));
  write("mangled.cpp",
        row_maxima() + "int rowbench_scan_inclusive_sum_f32(const rowbench_call*) { return 0; }");
  write("primitive.c", with_function("rowbench_reduce_sum_f32"));
  write("variant.c", with_function("rowbench_scan_sum_f32"));
  write("type.c", with_function("rowbench_scan_inclusive_sum_float"));
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"absent.c", "there is no file absent.c"},
           {"mine.rs", "takes a .c, .cpp, .cu, .so or .py file"},
           {"host.c", "named 'host' already"},
           {"mine.c mine.c", "named 'mine' already"},
           {"a,b.c", "'a,b' cannot name an implementation"},
           {"mine.c host.c --kernel-name x", "goes with one --kernel"},
           {"empty.c", "empty.c has no kernel"},
           {"text.so", "cannot load text.so"},
           {"syntax.c", "misspelt"},
           {"unlinked.c", "undefined symbol: absent"},
           {"dies.c", "cannot load dies.c: the worker process"},
           {"mangled.cpp", "without ROWBENCH_KERNEL"},
           {"primitive.c", "rowbench_transform_reduce_VARIANT_TYPE"},
           {"variant.c", "rowbench_scan_inclusive_sum_TYPE"},
           {"type.c", "rowbench_scan_inclusive_sum_f32"},
           {"mine.c --type f32",
            "mine.c takes none of the selected cases; it offers transform_reduce/max/i32"},
           {"mine.c --self-test", "not both"}}) {
    const Finished run = check(arguments);
    EXPECT_EQ(run.exit_code, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(KernelFile, IsAppliedToTheUsersData) {
  write("mine.c", row_maxima("out[0] *= 10;"));
  write("x.npy", npy_bytes({{2, 3}, Array(Type::i32, {1, 5, 3, 9, 2, 4})}));
  const Finished run = with("apply transform_reduce --kernel mine.c --input x.npy --output y.npy");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(values_of(DataFile::read(path("y.npy")).tensor.values), ElementsAre(50, 9));
  EXPECT_THAT(with("apply scan --kernel mine.c --input x.npy --output y.npy").err,
              HasSubstr("mine.c has no kernel for scan"));
}

TEST_F(KernelFile, IsGatedAgainstItsOtherVersion) {
  write("before.c", row_maxima());
  write("after.c", row_maxima("out[0] ^= 1;"));
  const Finished run = with("ab before.c after.c --cpu-only --shape 10x10");
  EXPECT_EQ(run.exit_code, 1) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("transform_reduce/max/i32/10x10/after"));
  EXPECT_THAT(read("ab-results/old/01/run.log"), HasSubstr("1 case verified, 0 failed"));
  EXPECT_THAT(with("ab before.c ./rowbench").err, HasSubstr("not one of each"));
}

}  // namespace
}  // namespace rowbench::suite::test
