// `rowbench ab` as a user meets it.
#include "bench/analysis/gate/ab.hpp"

#include <gmock/gmock.h>

#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/util/regex.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

const std::string first = "scan/sum/f32/1+2/tuned", second = "scan/sum/f32/3x3/tuned",
                  peer = "scan/sum/f32/3x3/thrust";
const std::string small_scan = " --cpu-only --primitive scan --variant inclusive_sum --type i32 --shape 4x5 ";

class Ab : public testing::Test, public Sandbox {
 protected:
  /// A program that prints its arguments, gives the report, and then does `ending`.
  void make_program(const std::string& name, const Report& report, const std::string& ending = "") const {
    write(name + ".txt", to_json_text(report));
    write(name, "#!/bin/sh\necho \"$@\"\ncp \"$0.txt\" \"$3/report.json\"\n" + ending);
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }

  Finished ab(const Report& candidate, const std::string& flags = "") const {
    make_program("old", base);
    make_program("new", candidate);
    return rowbench("ab ./old ./new --noise 1 " + flags);
  }

  std::vector<std::filesystem::path> reports(const std::string& folder) const {
    return find_report_files({path(folder)});
  }

  Report base = made_up_report({{first, 1000}, {second, 1000}, {peer, 1000}});
};

TEST_F(Ab, StopsAsSoonAsEveryGatedCaseIsDecided) {
  const Finished run = ab(made_up_report({{first, 1100}, {second, 1000}, {peer, 1050}}));
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("FAIL: 1 slower, 0 inconclusive, 0 faster, 1 same"));
  EXPECT_THAT(reports("ab-results/old"), SizeIs(3));
  EXPECT_THAT(reports("ab-results/new"), SizeIs(3));
  EXPECT_THAT(read("ab-results/comparison.md"), HasSubstr("### FAIL"));
  EXPECT_THAT(read("ab-results/comparison.json"), HasSubstr("\"paired\": true"));
}

TEST_F(Ab, ForwardsItsFlagsAndSpendsFurtherRoundsOnInconclusiveCasesAlone) {
  const Finished run = ab(made_up_report({{first, 1050}, {second, 1000}, {peer, 1000}}),
                          "--rounds 5 --strict --out o --suite quick --type f32,i32 --filter 'a b' --device "
                          "1 --label k=v --require-gpu");
  const std::string flags = "--suite quick --type f32 --type i32 --device 1 --label k=v --require-gpu";
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_EQ(read("o/old/01/run.log"), "run --out o/old/01 " + flags + " --filter a b\n");
  EXPECT_THAT(read("o/new/03/run.log"), AllOf(HasSubstr(second), Not(HasSubstr(peer))));
  EXPECT_THAT(read("o/new/04/run.log"),
              AllOf(HasSubstr(flags), HasSubstr("2/tuned)$"), Not(HasSubstr(second))));
  EXPECT_THAT(reports("o/new"), SizeIs(5));
}

TEST_F(Ab, GatesTheImplementationsNamedEvenIfOneHasNoCase) {
  const Report slower_peer = made_up_report({{first, 1000}, {second, 1000}, {peer, 2000}});
  EXPECT_EQ(ab(slower_peer).exit_code, 0);
  EXPECT_EQ(ab(slower_peer, "--impl tuned,thrust,looped").exit_code, 1);
}

TEST_F(Ab, NeverMixesItsReportsWithEarlierOnes) {
  EXPECT_EQ(ab(base).exit_code, 0);
  EXPECT_THAT(ab(base).err, HasSubstr("Reports: ab-results-2\n"));
  EXPECT_THAT(ab(base, "--out ab-results").err, HasSubstr("ab-results/old exists already"));
}

TEST_F(Ab, FailsANewBuildThatDiesAndRefusesAnOldOneThatDoes) {
  make_program("whole", base);
  base.complete = false;
  make_program("dies", base, "kill -KILL $$");
  const Finished new_dies = rowbench("ab ./whole ./dies"), old_dies = rowbench("ab ./dies ./whole");
  EXPECT_EQ(new_dies.exit_code, 1);
  EXPECT_THAT(new_dies.out, HasSubstr("NEW is incomplete"));
  EXPECT_THAT(reports("ab-results/new"), SizeIs(1));
  EXPECT_EQ(old_dies.exit_code, 2);
  EXPECT_THAT(old_dies.err, HasSubstr("./dies ended with status 137"));
}

TEST_F(Ab, BelievesTheExitStatusOverAWholeReport) {
  make_program("whole", base);
  for (const auto& [ending, status] :
       std::map<std::string, std::string>{{"kill -KILL $$", "137"}, {"exit 1", "1"}}) {
    make_program("dies", base, ending);
    const Finished new_dies = rowbench("ab ./whole ./dies");
    EXPECT_EQ(new_dies.exit_code, 1);
    EXPECT_THAT(new_dies.out,
                ContainsRegex("run +FAILED [^\n]*status " + status + " after writing its report"));
    EXPECT_EQ(rowbench("ab ./dies ./whole").exit_code, 2);
  }
}

TEST_F(Ab, FollowsAPolicyFileAndKeepsItFromThePrograms) {
  write("policy", R"({"rules": [{"match": "*/1+2/*", "accept_percent": 30, "reason": "Exact sums"}]})");
  const Finished run = ab(made_up_report({{first, 1200}, {second, 1000}, {peer, 1000}}), "--policy policy");
  EXPECT_THAT(run.out, HasSubstr("PASS: 0 slower, 0 inconclusive, 1 accepted"));
  EXPECT_THAT(reports("ab-results/new"), SizeIs(3));
  EXPECT_EQ(read("ab-results/new/01/run.log"), "run --out ab-results/new/01\n");
}

TEST_F(Ab, TheManualsBisectScriptFindsTheCommitAndSkipsWhatItCannotJudge) {
  make_program("good", base);
  write("fast", to_json_text(base));
  write("slow", to_json_text(made_up_report({{first, 1300}, {second, 1000}, {peer, 1000}})));
  write("unclear", to_json_text(made_up_report({{first, 1050}, {second, 1000}, {peer, 1000}})));
  write("lacking", to_json_text(made_up_report({{second, 1000}, {peer, 1000}})));
  write("repo/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(small NONE)
add_custom_target(rowbench COMMAND cp ../../good rowbench COMMAND cp ../report rowbench.txt)
)");
  const Finished run = shell(R"sh(set -e
    cp ')sh" ROWBENCH_SOURCE_DIR R"sh(/examples/ci/bisect.sh' .
    mkdir bin && ln -s ')sh" ROWBENCH_PROGRAM R"sh(' bin/rowbench
    unset $(git rev-parse --local-env-vars)
    export PATH="$PWD/bin:$PATH" TMPDIR="$PWD" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    cd repo && git init -q && git config user.name test && git config user.email test@example.invalid
    for state in fast unclear lacking unbuildable fast slow slow slow; do
      cp "../$state" report || rm report
      git add -A && git commit -q --allow-empty -m "$state"
    done
    for back in 6 5 4; do
      git checkout -q "HEAD~$back" && { sh ../bisect.sh ../good --rounds 3 >&2 || echo "status $?"; }
      git checkout -q -
    done
    git bisect start HEAD HEAD~7 >&2
    git bisect run sh ../bisect.sh ../good --rounds 3 >&2
    git rev-list --count refs/bisect/bad)sh");
  EXPECT_EQ(run.out, "status 125\nstatus 125\nstatus 125\n6\n") << run.err;
}

TEST_F(Ab, NamesTheCauseOfBadUsage) {
  const std::string real = "'" ROWBENCH_PROGRAM "' ";
  for (const auto& [arguments, cause] : std::map<std::string, std::string>{
           {real + "./absent", "cannot run ./absent: No such file"},
           {"no-such-rowbench no-such-rowbench", "no-such-rowbench: No such file"},
           {real + real + "--rounds 2", "--rounds must be at least 3"},
           {real + real + "--type f31", "unknown type 'f31'"}}) {
    const Finished run = rowbench("ab " + arguments);
    EXPECT_EQ(run.exit_code, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(Ab, RunsRealProgramsAndFailsAWrongResult) {
  const Finished run =
      rowbench("ab '" ROWBENCH_FAULTY_PROGRAM "' '" ROWBENCH_FAULTY_PROGRAM "' --rounds 3 --seed 7" +
               small_scan + "--filter '/(right|wrong|reference)$'");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, AllOf(ContainsRegex("wrong +FAILED"), ContainsRegex("right [^\n]* 3\\+3"),
                             ContainsRegex("reference [^\n]* 1\\+1 +not gated")));
  const Report last = read_report(path("ab-results/new/03/report.json"));
  EXPECT_EQ(last.seed, 7U);
  EXPECT_THAT(last.benchmarks, testing::ElementsAre(testing::Field(&Measurement::impl, "right")));
}

TEST(FilterFor, MatchesJustTheNamesUpToItsLimit) {
  std::vector<std::string> names{"a/1+2", "b.c"};
  for (int i = 0; i < 600; ++i)
    names.push_back("scan/inclusive_sum/f32/" + std::to_string(i) + "x1000/tuned");
  const Regex filter(gate::filter_for(names).value());
  for (const std::string& name : {names[0], names[1], names.back()}) EXPECT_TRUE(filter.find(name)) << name;
  for (const char* name : {"a/112", "bxc", "ab.c", "b.cd"}) EXPECT_FALSE(filter.find(name)) << name;
  names.resize(3000, names.back());
  EXPECT_FALSE(gate::filter_for(names));
}

}  // namespace
}  // namespace rowbench::suite::test
