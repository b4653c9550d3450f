#include <gmock/gmock.h>

#include "bench/cases/selection.hpp"
#include "bench/run/checking/random_cases.hpp"
#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class CheckModes : public testing::Test, public Sandbox {};

TEST_F(CheckModes, SelfTestCatchesEachFaultByTheCheckMeantForIt) {
  const Finished run = rowbench("check --self-test --cpu-only");
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_THAT(run.out, HasSubstr("\n93 of 93 planted faults caught"));
  for (const char* line :
       {"grid_limit +[^ ]*/70000x1: ", "item_lost_in_a_million +[^ ]*/1x1000000: whole numbers",
        "dropped_nan +[^ ]* NaNs and infinities", "finite_identity +[^ ]* NaNs and infinities",
        "write_past_the_end +[^ ]* whole numbers: wrote past the end", "in_place_race +[^ ]* in place",
        "changed_input +[^ ]* whole numbers: changed element 1000", "alignment_assumed +[^ ]* shifted",
        "narrow_offsets +[^ ]* 64-bit offsets", "varies_between_runs +[^ ]* reproducibility",
        "scan_pads_with_zero +[^ ]* padding", "hidden_shared_state +[^ ]* three threads",
        "largest_column_as_sentinel +[^ ]*:largest: "}) {
    EXPECT_THAT(run.out, ContainsRegex(std::string("caught +") + line));
  }
}

TEST_F(CheckModes, SelfTestCountsNoDeathOfTheWorkerAsACatch) {
  const Finished run = rowbench("check --self-test --cpu-only --time-limit 0.000000001");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, AllOf(ContainsRegex("MISSED +grid_limit .* time limit"), HasSubstr("\n0 of ")));
}

TEST_F(CheckModes, SelfTestSaysThatItIgnoresASelection) {
  const std::string command = "check --self-test --cpu-only --time-limit 0.000000001";
  const auto says_so = HasSubstr("--self-test ignores the selection");
  EXPECT_THAT(rowbench(command).err, testing::Not(says_so));
  EXPECT_THAT(rowbench(command + " --impl host").err, says_so);
  EXPECT_THAT(rowbench(command + " --suite quick").err, says_so);
}

TEST_F(CheckModes, FailsOnASkipIfAsked) {
  const std::string command = "check --cpu-only --primitive scan --impl host --shape 4x5,1000000x10000000";
  EXPECT_THAT(rowbench(command).out,
              HasSubstr("not tested: normalize, sparse_sum, transform, transform_reduce, tuple_scan"));
  EXPECT_EQ(rowbench(command).exit_code, 0);
  EXPECT_EQ(rowbench(command + " --fail-on-skip").exit_code, 1);
}

TEST_F(CheckModes, SoakFindsNothingInTheBuiltInImplementations) {
  const Finished run = rowbench("check --soak 3 --seed 7");
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_THAT(run.out, HasSubstr(" 0 failed"));
}

TEST_F(CheckModes, SoakShrinksAFailureAndGivesItsCommand) {
  const Finished run = faulty("check --soak 60 --cpu-only --impl wrong_when_long");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, AllOf(HasSubstr("column 99: expected"),
                             ContainsRegex("--shape [0-9]+x100 --impl wrong_when_long --seed")));
  EXPECT_THAT(shell(run.repeat_command() + " --cpu-only").out, HasSubstr("column 99: expected"));
}

TEST_F(CheckModes, ReportsWhatAPeerLacksWithoutFailingIt) {
  const Finished run = faulty("check --cpu-only --impl wobbly_peer --shape 1x50,2x50");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, HasSubstr("FINDING scan wobbly_peer gives different bits from run to run (2 cases"));
  EXPECT_THAT(run.out, HasSubstr("; findings in 2 cases\n"));
}

TEST_F(CheckModes, SaysThatOneThreadLeftAPromiseUnchecked) {
  const std::string check = "check --cpu-only --impl reentrant --shape 3x50";
  EXPECT_THAT(faulty(check).out,
              AllOf(HasSubstr("1 case verified"), testing::Not(HasSubstr("three threads"))));
  const Finished run = faulty(check + " --one-thread");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, HasSubstr("was not checked from three threads at once, as asked"));
  EXPECT_THAT(run.out, HasSubstr("; findings in 1 case\n"));
  EXPECT_EQ(rowbench("check --self-test --one-thread").exit_code, 2);
}

TEST_F(CheckModes, NamesWhatWasAskedForAndHasNoCase) {
  const std::string selection = " --cpu-only --primitive transform --impl host --type f32 --shape 4x5,2x37x3";
  for (const char* command : {"check", "run"}) {
    const Finished run = rowbench(command + selection);
    EXPECT_EQ(run.exit_code, 0);
    EXPECT_THAT(run.out, HasSubstr("; not tested: --shape 2x37x3, normalize, scan,")) << command;
  }
  EXPECT_THAT(rowbench("check --cpu-only --soak 0.1 --variant inclusive_max --impl host,host_canonical").out,
              HasSubstr("; not tested: --impl host_canonical, "));
}

TEST_F(CheckModes, SoakSkipsANamedImplementationOfTheOtherProcessor) {
  if (!ROWBENCH_HAS_CUDA) GTEST_SKIP() << "this build has no GPU implementation";
  const Finished run = rowbench("check --cpu-only --soak 0.1 --impl host,tuned --fail-on-skip");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("SKIPPED tuned: there is no GPU to use"));
}

TEST_F(CheckModes, ChecksAnImplementationWhoseNameGoogleTestWouldDisable) {
  const Finished run = faulty("check --cpu-only --in-process --impl DISABLED_wrong,right --shape 4x5");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("FAILED scan/inclusive_sum/i32/4x5/DISABLED_wrong"));
}

TEST(Shrink, BisectsEachNumber) {
  const auto has_long_row = [](const Shape& shape) {
    return std::any_of(shape.blocks.begin(), shape.blocks.end(),
                       [](auto block) { return block.rows > 2 && block.columns > 40; });
  };
  EXPECT_EQ(shrink({}, Shape::parse("12x7+900x5000:repeats"), has_long_row).name, "0x0+3x41:repeats");
  EXPECT_EQ(
      shrink({}, Shape::parse("uniform50@9999"), [](const Shape& shape) { return shape.items > 9; }).name,
      "uniform1@10");
}

TEST(DrawCase, FollowsFromTheSeedAndReachesEveryKindOfShape) {
  const Catalog catalog = Catalog::built_in();
  const std::vector<Case> candidates = select_cases(catalog, {.shapes = {"1x1"}}, Purpose::checking);
  std::set<Shape::Kind> kinds;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Case drawn = draw_case(candidates, Random(seed)).subject;
    EXPECT_EQ(drawn.name(), draw_case(candidates, Random(seed)).subject.name());
    EXPECT_LT(drawn.workload.shape.items, 1 << 24);
    kinds.insert(drawn.workload.shape.kind);
  }
  EXPECT_EQ(kinds.size(), 4);
}

}  // namespace
}  // namespace rowbench::suite::test
