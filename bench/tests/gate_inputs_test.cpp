// `rowbench compare` on untidy folders, on benchmarks that share a name, and with a policy file.
#include <gmock/gmock.h>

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

const std::string scan = "scan/sum/f32/1+2/tuned", add = "transform/add/i32/4x4/tuned",
                  host = "scan/sum/f32/1+2/host";

class Sides : public testing::Test, public Sandbox {
 protected:
  Sides() { store("base", report(1000)); }

  /// The standard output, or for exit code 2 the message.
  std::string compare(int expected_exit_code, const std::string& flags = "") const {
    const Finished run = rowbench("compare base new " + flags);
    EXPECT_EQ(run.exit_code, expected_exit_code) << flags << '\n' << run.out << run.err;
    return expected_exit_code == 2 ? run.err : run.out;
  }

  static Report report(double scan_time) {
    return made_up_report({{scan, scan_time}, {add, 1000}, {host, 1000}});
  }

  void store(const std::string& folder, const Report& report, int runs = 1) const {
    for (int run = 1; run <= runs; ++run) write(fmt::format("{}/{}.json", folder, run), to_json_text(report));
  }
};

using Leftovers = Sides;

TEST_F(Leftovers, OfAnotherCommitAreRefusedInNewAndNamedInBase) {
  Report slow = report(1300);
  slow.build.commit = "decade";
  store("new", slow, 4);
  store("new/old", report(1000));
  EXPECT_THAT(compare(2), HasSubstr("new/1.json has commit decade, but new/old/1.json has commit c0ffee"));
  EXPECT_THAT(rowbench("compare new base").out, HasSubstr("; BASE mixes 2 commits"));

  slow.labels["commit"] = "b";
  store("new", slow, 4);
  slow.labels["commit"] = "a";
  store("new/old", slow);
  EXPECT_THAT(compare(2), HasSubstr("has commit label a"));
}

TEST_F(Leftovers, ThatLookLikeTheOtherRunsAreOutvoted) {
  store("new", report(1300), 4);
  store("new/old", report(1000));
  EXPECT_THAT(compare(1), HasSubstr("FAIL: 1 slower"));
}

TEST_F(Leftovers, DoNotStandInForRunsThatSkipped) {
  Report skipping = made_up_report({{host, 1000}});
  skipping.skipped = {{scan, "no memory"}, {add, "no memory"}};
  store("new", skipping, 4);
  store("new/old", report(1000));
  EXPECT_THAT(compare(1), ContainsRegex("MISSING [^\n]*skipped in 4 of 5 runs of NEW: no memory"));
  EXPECT_THAT(compare(2, "--allow-missing"), HasSubstr("skipped every gated case"));
  EXPECT_EQ(rowbench("compare new new").exit_code, 0);
  store("new/old", report(2000));
  EXPECT_THAT(compare(1, "--allow-missing"), HasSubstr("FAIL: 1 slower"));
}

TEST_F(Sides, FailsANewWhoseOwnVerdictIsFail) {
  Report failed = report(1000);
  failed.verdict = "fail";
  store("new", failed);
  EXPECT_THAT(compare(1, "--impl tuned"), ContainsRegex("run +FAILED [^\n]*own verdict is fail"));
}

TEST_F(Sides, SeesAFailureInALinkedFolder) {
  Report failed = report(1000);
  store("new", failed);
  failed.failed = {{scan, "item 7 is wrong"}};
  store("elsewhere", failed);
  std::filesystem::create_directory_symlink("../elsewhere", path("new/linked"));
  EXPECT_THAT(compare(1), HasSubstr("item 7 is wrong"));
}

class Namesakes : public Sides {
 protected:
  Namesakes() { std::filesystem::remove_all(path("base")); }

  /// A plain file with a benchmark "copy" for each time, in families from `family` on.
  void copies(const std::string& file, const std::string& program, const std::vector<int>& times,
              int family = 0) const {
    std::string rows;
    for (const int time : times) {
      rows += fmt::format(R"({}{{"name": "copy", "family_index": {}, "real_time": {}}})",
                          rows.empty() ? "" : ",", family++, time);
    }
    write(file + ".json",
          fmt::format(R"({{"context": {{"executable": "{}"}}, "benchmarks": [{}]}})", program, rows));
  }
};

TEST_F(Namesakes, InOneProgramMeetInOrderThoughTheirFamiliesMove) {
  copies("base/1", "./bench", {10, 1000});
  copies("new/1", "./bench", {10, 3000}, 9);
  EXPECT_THAT(compare(1, "--filter 'copy$'"), AllOf(ContainsRegex("copy <2 of 2> +SLOWER [^\n]* 3.000"),
                                                    ContainsRegex("copy <1 of 2> +same")));
  write("p", R"({"rules": [{"match": "copy", "threshold_percent": 300}]})");
  compare(0, "--policy p");
  copies("new/1", "./bench", {10, 10, 3000});
  EXPECT_THAT(compare(2), HasSubstr("copy <1 of 2>: not in NEW"));
}

TEST_F(Namesakes, InSeveralProgramsAreKeptApart) {
  for (const std::string ending : {"", "/bench"}) {
    copies("base/1", "/old/map" + ending, {10});
    copies("base/2", "/old/set" + ending, {1000});
    copies("new/1", "new/set" + ending, {3000});
    copies("new/2", "new/map" + ending, {10});
    EXPECT_THAT(compare(1), AllOf(ContainsRegex("copy <in set" + ending + "> +SLOWER [^\n]* 3.000"),
                                  ContainsRegex("copy <in map" + ending + "> +same")));
  }
}

TEST_F(Namesakes, AreNotTheRunsOfOneProgramUnderAnotherPath) {
  copies("base/1", "/job1/before", {10});
  copies("base/2", "/job2/before", {10});
  copies("new/1", "./after", {30});
  EXPECT_THAT(compare(1), ContainsRegex("copy +SLOWER [^\n]* 2\\+1"));
}

class PolicyFile : public Sides {
 protected:
  std::string with(const std::string& rules, int expected_exit_code, const std::string& flags = "") const {
    write("policy.json", R"({"rules": [)" + rules + "]}");
    return compare(expected_exit_code, "--policy policy.json " + flags);
  }
};

TEST_F(PolicyFile, TakesTheFirstThresholdThatMatches) {
  const std::string loose = R"({"match": "scan/*/1+2/*", "threshold_percent": 30})",
                    tight = R"({"match": "*", "threshold_percent": 4})";
  store("new", report(1200));
  EXPECT_THAT(with(loose + ',' + tight, 0), ContainsRegex("tuned +same [^\n]*1.200[^\n]*threshold 30%"));
  with(tight + ',' + loose, 1, "--threshold 50");
  EXPECT_THAT(with(R"({"match": "scan", "threshold_percent": 30})", 1),
              HasSubstr("Rule 1 of the policy matches no case here."));
}

TEST_F(PolicyFile, AcceptsASlowdownUpToItsSize) {
  const std::string rule = R"({"match": "scan/*/tuned", "accept_percent": 25, "reason": "Exact sums"})";
  store("new", report(1200));
  EXPECT_THAT(
      with(rule, 0, "--strict"),
      AllOf(HasSubstr("up to 25% is accepted: Exact sums"), Not(HasSubstr("Rule 1")),
            EndsWith("PASS: 0 slower, 0 inconclusive, 1 accepted, 0 faster, 1 same of 2 gated cases\n")));
  EXPECT_THAT(with(rule, 0, "--format markdown"), ContainsRegex("Exact sums.*<details>"));
  const JsonNode first = JsonNode::parse(with(rule, 0, "--format json")).at("cases").items().at(0);
  EXPECT_EQ(first.at("verdict").as<std::string>(), "accepted");
  EXPECT_EQ(first.at("accepted").at("percent").as<double>(), 25);
  store("new", report(1250));
  EXPECT_THAT(with(rule, 0), HasSubstr("INCONCLUSIVE"));
  store("new", report(1300));
  with(rule, 1);
  store("new", report(1000));
  EXPECT_THAT(with(rule, 0), HasSubstr("Rule 1 of the policy accepts a slowdown that no case here has."));
}

TEST_F(PolicyFile, ExcusesAnExcludedCaseAllButAWrongResult) {
  const std::string rule = R"({"match": "scan/*/tuned", "exclude": true, "reason": "Bimodal"})";
  store("new", report(3000));
  EXPECT_THAT(with(rule, 0),
              AllOf(HasSubstr("excluded: Bimodal"), EndsWith("of 1 gated case; 1 excluded\n")));
  EXPECT_THAT(with(R"({"match": "*", "exclude": true, "reason": "All"})", 2),
              HasSubstr("excludes every case"));
  Report without = made_up_report({{add, 1000}, {host, 1000}});
  store("new", without);
  with(rule, 0);
  without.failed = {{scan, "item 7 is wrong"}};
  store("new", without);
  with(rule, 1);
}

TEST_F(PolicyFile, NamesTheCauseOfAMistake) {
  store("new", report(1000));
  for (const auto& [rule, cause] : std::map<std::string, std::string>{
           {R"({"match": "*", "threshold": 3})", "rules[0].threshold is 3, but should be left out: the keys"},
           {R"({"threshold_percent": 3})", R"(rules[0] has no "match")"},
           {R"({"match": "*"})", "just one of threshold_percent, accept_percent, exclude"},
           {R"({"match": "*", "exclude": true, "accept_percent": 3, "reason": "a"})", "just one of"},
           {R"({"match": "*", "accept_percent": 3})", R"(has no "reason")"},
           {R"({"match": "*", "exclude": true, "reason": " "})", "more than blanks"},
           {R"({"match": "*", "exclude": false, "reason": "a"})", "should be true"},
           {R"({"match": "*", "threshold_percent": -1})", "at least 0"},
           {R"({"match": "*", "threshold_percent": "3%"})", "should be a number"}}) {
    EXPECT_THAT(with(rule, 2), AllOf(HasSubstr("policy.json: "), HasSubstr(cause)));
  }
  EXPECT_THAT(compare(2, "--policy absent.json"), HasSubstr("absent.json: No such file"));
}

}  // namespace
}  // namespace rowbench::suite::test
