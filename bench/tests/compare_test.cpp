// `rowbench compare` as a user meets it.
#include <gmock/gmock.h>

#include "bench/report/findings.hpp"
#include "bench/report/json.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/util/json_node.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string scan = "scan/sum/f32/9x9/", tuned = scan + "tuned", other = "transform/add/i32/4x4/tuned";

class Compare : public testing::Test, public Sandbox {
 protected:
  /// The standard output, or for exit code 2 the message.
  std::string compare(int expected_exit_code, const std::string& flags = "") const {
    write("base/1.json", to_json_text(base));
    write("new/1.json", to_json_text(candidate));
    const Finished run = rowbench("compare base new --noise 1 " + flags);
    EXPECT_EQ(run.exit_code, expected_exit_code) << flags << '\n' << run.out << run.err;
    return expected_exit_code == 2 ? run.err : run.out;
  }

  void slow_down(std::size_t index, double factor) {
    Measurement& m = candidate.benchmarks[index];
    m = made_up_case(m.name, m.real_time * factor);
  }

  Report base = made_up_report(
      {{tuned, 2000}, {other, 2000}, {scan + "mine", 2000}, {scan + "thrust", 4000}, {scan + "host", 9000}});
  Report candidate = base;
};

TEST_F(Compare, PassesIdenticalReportsAndSaysWhatItAssumed) {
  EXPECT_THAT(compare(0),
              AllOf(HasSubstr("at least 1% (--noise)"), HasSubstr("More runs sharpen"),
                    EndsWith("PASS: 0 slower, 0 inconclusive, 0 faster, 3 same of 3 gated cases\n")));
}

TEST_F(Compare, FailsSlowerCasesAndListsTheWorstFirst) {
  slow_down(0, 1.2);
  slow_down(1, 0.5);
  slow_down(2, 1.5);
  EXPECT_THAT(compare(1), ContainsRegex("mine +SLOWER +2.00 us +3.00 us +1.500 +1.3[0-9]+ to 1.552 +1\\+1\n"
                                        "[^\n]*tuned +SLOWER[^\n]*\n[^\n]*tuned +faster"));
  compare(0, "--threshold 60");
}

TEST_F(Compare, GivesNoPassToACaseThatIsNewlyMarked) {
  for (const auto& [name, mark] : favours) {
    base.benchmarks[0].*mark = std::nullopt;
    candidate = base;
    slow_down(0, 0.5);
    candidate.benchmarks[0].*mark = true;
    EXPECT_THAT(compare(1, "--strict"), AllOf(ContainsRegex(std::string("INCONCLUSIVE [^\n]*NEW ") + name),
                                              HasSubstr("; 1 newly marked")));
    base.benchmarks[0].*mark = true;
    EXPECT_THAT(compare(0, "--strict"), HasSubstr("1 faster"));
  }
}

TEST_F(Compare, FailsWhatAnInterruptedBaseNeverMeasured) {
  base.benchmarks.resize(1);
  compare(0);
  base.complete = false;
  EXPECT_THAT(compare(1), AllOf(HasSubstr("BASE stopped without measuring it"),
                                EndsWith("2 missing; 2 added; BASE is incomplete\n")));
}

TEST_F(Compare, FailsOnAHardwareErrorOfEitherSide) {
  for (Report* side : {&base, &candidate}) {
    side->telemetry = {.xids = {{48}}};
    EXPECT_THAT(compare(1, "--impl tuned"), AllOf(HasSubstr("Xid 48"), HasSubstr("; a hardware error")));
    side->telemetry.reset();
  }
}

TEST_F(Compare, TakesACounterNamedSkippedForACounter) {
  write("plain.json",
        R"({"benchmarks": [{"name": "a", "real_time": 4, "skipped": 3.0, "error_occurred": 1}]})");
  EXPECT_THAT(rowbench("compare plain.json plain.json").out, HasSubstr("1 same of 1 gated case"));
}

TEST_F(Compare, ShowsPeersButGatesThemOnlyOnRequest) {
  slow_down(3, 2);
  slow_down(4, 2);
  EXPECT_THAT(compare(0), ContainsRegex("thrust +slower [^\n]*not gated"));
  compare(1, "--impl thrust");
}

TEST_F(Compare, GatesTheHostWhereNoGpuRan) {
  slow_down(4, 2);
  base.verdict = candidate.verdict = "cpu_only";
  EXPECT_THAT(compare(1), ContainsRegex("host +SLOWER"));
}

TEST_F(Compare, FailsInconclusiveCasesOnlyWhenStrict) {
  slow_down(0, 1.05);
  // 1.05 * exp(2.398 * 1% * sqrt(2)) is 1.0862.
  EXPECT_THAT(compare(0),
              EndsWith("\nINCONCLUSIVE: 0 slower, 1 inconclusive, 0 faster, 2 same of 3 gated cases; "
                       "a slowdown of up to 8.7% could have been missed\n"));
  const JsonNode document = JsonNode::parse(compare(0, "--format json"));
  EXPECT_EQ(document.at("verdict").as<std::string>(), "pass");
  EXPECT_EQ(document.at("outcome").as<std::string>(), "inconclusive");
  EXPECT_NEAR(document.at("missed_slowdown_percent").as<double>(), 8.62, 0.005);
  EXPECT_THAT(compare(1, "--strict"), HasSubstr("FAIL: 0 slower, 1 inconclusive"));
}

TEST_F(Compare, SharpensWithMoreRuns) {
  slow_down(0, 1.08);
  compare(0);
  for (const std::string run : {"2", "3", "4", "5/report"}) {
    write("base/" + run + ".json", to_json_text(base));
    write("new/" + run + ".json", to_json_text(candidate));
  }
  EXPECT_THAT(compare(1), AllOf(HasSubstr("5+5"), Not(HasSubstr("cannot show the noise"))));
}

TEST_F(Compare, FailsAFailureInAnyRunGatedOrNot) {
  write("new/2.json", to_json_text(candidate));
  candidate.benchmarks.pop_back();
  candidate.failed = {{scan + "host", "item 7 is wrong\nrepeat with: ..."}};
  EXPECT_THAT(compare(1, "--allow-missing"), ContainsRegex("host +FAILED [^\n]*item 7 is wrong\n"));
  EXPECT_THAT(compare(0, "--impl tuned"), EndsWith("; 1 failed outside the selection\n"));
  candidate.failed = {{"bandwidth", "too slow"}};
  EXPECT_THAT(compare(1, "--impl tuned"), ContainsRegex("bandwidth +FAILED"));
}

TEST_F(Compare, FailsAnIncompleteNewButNotAnIncompleteBase) {
  base.complete = false;
  base.benchmarks.pop_back();
  EXPECT_THAT(compare(0), EndsWith("1 added; BASE is incomplete\n"));
  candidate.complete = false;
  EXPECT_THAT(compare(1, "--allow-missing"),
              AllOf(HasSubstr("Incomplete: new/1.json"), EndsWith("NEW is incomplete\n")));
}

TEST_F(Compare, FailsWhatNewLacksOrSkippedUnlessAskedForASubset) {
  candidate.benchmarks.erase(candidate.benchmarks.begin() + 1);
  EXPECT_THAT(compare(1), ContainsRegex("MISSING [^\n]*not in NEW"));
  candidate.skipped = {{other, "needs 90 GB"}};
  EXPECT_THAT(compare(1), HasSubstr("skipped in NEW: needs 90 GB"));
  EXPECT_THAT(compare(0, "--allow-missing"), EndsWith("; 1 missing\n"));
  for (const char* subset :
       {"--primitive scan", "--variant sum", "--type f32", "--shape 9x9", "--filter ^sc"}) {
    EXPECT_THAT(compare(0, subset), Not(HasSubstr("transform")));
  }
}

TEST_F(Compare, NeverPassesWithNothingCompared) {
  EXPECT_THAT(compare(2, "--filter nothing"), HasSubstr("matches no case"));
  EXPECT_THAT(compare(2, "--filter '('"), HasSubstr("not a regular expression"));
  EXPECT_THAT(compare(2, "--type f32,f46"), HasSubstr("unknown type 'f46'"));
  EXPECT_THAT(compare(2, "--filter thrust"), HasSubstr("--impl names those to gate"));
  candidate = made_up_report({{"a/b/c/d/tuned", 1}});
  EXPECT_THAT(compare(2, "--allow-missing"), HasSubstr("no measured case in common"));
}

TEST_F(Compare, DoesNotPassOnTheHostAloneWhenTheGpuIsGone) {
  candidate = made_up_report({{scan + "host", 9000}});
  candidate.device.reset();
  EXPECT_THAT(compare(1), ContainsRegex("GPU +Model A +none"));
  compare(2, "--allow-missing");
}

TEST_F(Compare, RefusesOtherSeeds) {
  candidate.seed = 7;
  EXPECT_THAT(compare(2), HasSubstr("base/1.json has seed 1, but new/1.json has seed 7"));
}

TEST_F(Compare, ComparesOtherGpuModelsOnlyByPercentOfTheCeiling) {
  candidate.device->name = "Model B";
  for (Measurement& m : candidate.benchmarks) m.real_time *= 2;
  EXPECT_THAT(compare(2), AllOf(HasSubstr("Model A"), HasSubstr("Model B"), HasSubstr("--across-devices")));
  compare(0, "--across-devices");
  candidate.benchmarks[0].percent_of_ceiling = 40;
  EXPECT_THAT(compare(1, "--across-devices"), ContainsRegex("SLOWER +50.0% +40.0% +1.250"));
}

TEST_F(Compare, ShowsWhatChangedInTheMachine) {
  EXPECT_THAT(compare(0), Not(HasSubstr("changed")));
  candidate.device->driver = "590.2";
  candidate.device->runtime = "13.1";
  candidate.ceilings.copy = 2.7e12;
  candidate.benchmarks[0].throttled = true;
  EXPECT_THAT(compare(0),
              AllOf(ContainsRegex("Driver +580.1 +590.2"), ContainsRegex("CUDA runtime +13.0 +13.1"),
                    ContainsRegex("Copy ceiling +3000 GB/s +2700 GB/s \\(-10.0%\\)"),
                    HasSubstr("NEW throttled"), EndsWith("; 1 throttled\n")));
}

TEST_F(Compare, SaysThatARunWasDisturbed) {
  base.telemetry = {.other_processes = {{{7, "train.py"}}}};
  EXPECT_THAT(compare(0), EndsWith("; another process on the GPU in 1 run\n"));
}

TEST_F(Compare, WritesJson) {
  slow_down(1, 1.2);
  const JsonNode document = JsonNode::parse(compare(1, "--format json"));
  const JsonNode worst = document.at("cases").items().at(0);
  EXPECT_EQ(document.at("verdict").as<std::string>(), "fail");
  EXPECT_EQ(worst.at("name").as<std::string>(), other);
  EXPECT_EQ(worst.at("verdict").as<std::string>(), "slower");
  EXPECT_NEAR(worst.at("ratio").as<double>(), 1.2, 1e-12);
  EXPECT_NEAR(worst.at("new").at("value").as<double>(), 2400, 1e-9);
}

TEST_F(Compare, WritesMarkdownThatFitsAComment) {
  slow_down(0, 1.2);
  EXPECT_THAT(
      compare(1, "--format markdown"),
      AllOf(StartsWith("### FAIL: 1 slower"), HasSubstr("| `" + tuned + "` | SLOWER | 2.00 us | 2.40 us |"),
            HasSubstr("<summary>4 other cases</summary>")));
  for (int i = 0; i < 2000; ++i) {
    const std::string name = "scan/sum/f32/" + std::to_string(i) + "x1/tuned";
    base.benchmarks.push_back(made_up_case(name, 1000));
    candidate.benchmarks.push_back(made_up_case(name, i % 2 == 0 ? 1000 : 2000));
  }
  EXPECT_THAT(compare(1, "--format markdown"),
              AllOf(testing::SizeIs(testing::Lt(65'536U)), HasSubstr("more cases")));
}

TEST_F(Compare, ShowsNamesAsTextOnly) {
  base.benchmarks[0].name = candidate.benchmarks[0].name = "a|b\n::error::\x1b[2J@all";
  EXPECT_THAT(compare(0), HasSubstr(R"(a|b\x0a::error::\x1b[2J@all)"));
  EXPECT_THAT(compare(0, "--format markdown"), HasSubstr(R"(| `a\|b\x0a::error::\x1b[2J@all` |)"));
}

TEST_F(Compare, GatesEveryRowOfPlainFiles) {
  write("a.json", R"({"benchmarks": [{"name": "BM_x", "real_time": 1, "time_unit": "ms"}]})");
  write("b.json", R"({"benchmarks": [{"name": "BM_x", "real_time": 1500, "time_unit": "us"}]})");
  EXPECT_EQ(rowbench("compare a.json b.json").exit_code, 1);
  EXPECT_EQ(rowbench("compare b.json a.json").exit_code, 0);
  EXPECT_THAT(rowbench("compare a.json b.json --across-devices").err,
              HasSubstr("a.json is not a rowbench report"));
}

}  // namespace
}  // namespace rowbench::suite::test
