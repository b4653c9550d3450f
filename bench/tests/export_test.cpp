// `rowbench export`, and the tools that read what rowbench writes.
#include <gmock/gmock.h>

#include "bench/render/markdown.hpp"
#include "bench/report/json.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/util/json_node.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string scan = "scan/sum/f32/9x9/", awkward = "=1+1, \"a\\b\"\n| <b>`x`";

class Export : public testing::Test, public Sandbox {
 protected:
  Export() {
    report.benchmarks[0].samples_ns = {1000, 1900, 2000, 2300, 9000};
    report.benchmarks[0].spread = 0.2;
    report.benchmarks[2].extrapolated = true;
  }

  Finished run(const std::string& arguments) const {
    write("report.json", to_json_text(report));
    return rowbench("export report.json --format " + arguments);
  }

  Report report = made_up_report({{scan + "tuned", 2000},
                                  {scan + "thrust", 5000},
                                  {scan + "looped", 1e6},
                                  {"scan/sum/f32/1x1/tuned", 4000},
                                  {"transform/add/i32/4x4/host", 8000}});
};

TEST_F(Export, WritesCsv) {
  EXPECT_THAT(
      run("csv").out,
      AllOf(
          StartsWith(R"("name","primitive","variant","type","shape","impl","time_ns","spread","samples",)"),
          HasSubstr("\"commit\",\"prepared_each_sample\",\"pins_l2\",\"verdict\"\r\n"
                    R"("scan/sum/f32/9x9/tuned","scan","sum","f32","9x9","tuned",2000,0.2,5,1500000000000,)"
                    R"(500000000000,50,false,false,false,"","","Model A","580.1","c0ffee",false,false,"pass")"
                    "\r\n")));
}

TEST_F(Export, KeepsFormulasAsTextInCsv) {
  report.labels = {{"a", awkward}, {"b", "+1"}, {"c", "-1"}, {"d", " @SUM(A1)"}, {"e", "\t=1"}, {"f", "1-1"}};
  report.benchmarks[0].name = "=cmd";
  EXPECT_THAT(run("csv").out, AllOf(HasSubstr("\"verdict\"\r\n\"'=cmd\","),
                                    EndsWith("\"'=1+1, \"\"a\\b\"\"\n| <b>`x`\",\"'+1\",\"'-1\",\"' "
                                             "@SUM(A1)\",\"'\t=1\",\"1-1\",false,false,\"pass\"\r\n")));
}

TEST_F(Export, WritesMarkdownWithARowForEachWorkload) {
  report.benchmarks[1].throttled = true;
  EXPECT_THAT(
      run("markdown").out,
      AllOf(StartsWith("Measured with `Model A`, driver `580.1`"),
            HasSubstr("| `scan` | impl | time | GB/s | % ceiling | vs `thrust` | vs `looped` |\n"
                      "|---|---|--:|--:|--:|--:|--:|\n"
                      "| `sum/f32/9x9` | `tuned` | 2.00 us | 1500 | 50.0 | 2.50x † | \\~500x |\n"
                      "| `sum/f32/1x1` | `tuned` | 4.00 us | 750 | 25.0 | - | - |\n\n| `transform` |"),
            HasSubstr("Extrapolated"), HasSubstr("† Throttled"), Not(HasSubstr("Noisy"))));
}

TEST(Escape, KeepsTextInsideItsCell) {
  EXPECT_EQ(markdown_code(awkward), R"(`` =1+1, "a\b"\x0a\| <b>`x` ``)");
  EXPECT_EQ(markdown_code(R"(a\|b)"), R"(`a\ \|b`)");
  EXPECT_EQ(valid_utf8("é€😀\n\xff\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82"),
            "é€😀\n"
            R"(\xff\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82)");
  EXPECT_EQ(display_text(std::string(999, 'a') + "éé"), std::string(999, 'a') + "é...");
}

TEST_F(Export, WritesForGithubActionBenchmark) {
  report.labels = {{"note", awkward}};
  const std::vector<JsonNode> entries =
      JsonNode::parse("{\"all\":" + run("github").out + "}").at("all").items();
  ASSERT_EQ(entries.size(), 5U);
  EXPECT_THAT(entries[0].keys(), ElementsAre("extra", "name", "range", "unit", "value"));
  EXPECT_EQ(entries[0].at("name").as<std::string>(), scan + "tuned");
  EXPECT_EQ(entries[0].at("value").as<double>(), 2000);
  EXPECT_EQ(entries[0].at("range").as<std::string>(), "± 200");
  EXPECT_THAT(entries[2].at("extra").as<std::string>(), AllOf(HasSubstr("extrapolated"), EndsWith(awkward)));
}

TEST_F(Export, WritesForBencher) {
  const JsonNode document = JsonNode::parse(run("bencher").out);
  const JsonNode tuned = document.at(scan + "tuned");
  EXPECT_EQ(document.keys().size(), 5U);
  EXPECT_THAT(tuned.keys(), ElementsAre("bytes-per-second", "latency", "percent-of-ceiling", "throughput"));
  EXPECT_EQ(tuned.at("latency").at("value").as<double>(), 2000);
  EXPECT_EQ(tuned.at("latency").at("lower_value").as<double>(), 1900);
  EXPECT_EQ(tuned.at("latency").at("upper_value").as<double>(), 2300);
  EXPECT_EQ(document.at(scan + "looped").at("extrapolated").at("value").as<int>(), 1);
}

TEST_F(Export, WritesForPrometheus) {
  report.labels = {{"Rack No.", awkward}};
  const std::string common = R"(gpu="Model A",gpu_uuid="GPU-1",label_rack_no_="=1+1, \"a\\b\"\n| <b>`x`"})";
  EXPECT_THAT(run("prometheus").out,
              AllOf(HasSubstr("# TYPE rowbench_case_duration_seconds gauge\nrowbench_case_duration_seconds{"
                              R"(primitive="scan",variant="sum",type="f32",shape="9x9",impl="tuned",)" +
                              common + " 2e-06\n"),
                    HasSubstr("rowbench_run_cases{status=\"verified\"," + common + " 5\n")));
  report.labels["rack-no-"] = "2";
  EXPECT_THAT(run("prometheus").err, HasSubstr("'Rack No.' and 'rack-no-' would both be label_rack_no_"));
}

TEST_F(Export, GivesEachSuiteOfAFolderItsOwnSeries) {
  Report failed = made_up_run("a", 2), later = made_up_run("a", 3);
  failed.verdict = "fail";
  failed.failed = {{scan + "tuned", "wrong"}};
  later.suite = "quick";
  for (const Report& each : {made_up_run("a", 1), failed, later})
    write("runs/" + each.context.date + ".json", to_json_text(each));
  const std::string gpu = R"(gpu="Model A",gpu_uuid="GPU-a",host="a",suite=)";
  EXPECT_THAT(rowbench("export runs --format prometheus --expect-host b").out,
              AllOf(HasSubstr("rowbench_run_passed{" + gpu + "\"standard\"} 0\nrowbench_run_passed{" + gpu +
                              "\"quick\"} 1\n#"),
                    HasSubstr("rowbench_run_timestamp_seconds{" + gpu + "\"standard\"} 1767322800\n"),
                    HasSubstr(R"(rowbench_fleet_findings{kind="failed",fleet="runs"} 1)"),
                    HasSubstr(R"(rowbench_fleet_finding{kind="missing",host="b",fleet="runs"} 1)")));
  const std::string csv = rowbench("export runs --format csv").out;
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 1 + 3 * 24);
  EXPECT_THAT(rowbench("export runs --format markdown").out,
              HasSubstr("## 2026-01-03 03:00, `quick`, `a`, `GPU-a`\n"));
  EXPECT_EQ(JsonNode::parse(rowbench("export runs --format bencher").out).keys().size(), 2 * 24);
  EXPECT_EQ(rowbench("export runs --format csv --summary").exit_code, 2);
}

TEST_F(Export, SummarisesASuiteOfAnySizeInFewSeries) {
  const Finished lines =
      rowbench("export '" ROWBENCH_SOURCE_DIR
               "/docs/results/h100-sweep.json' --format prometheus --summary | grep -c ^rowbench");
  EXPECT_GT(std::stoi(lines.out), 15);
  EXPECT_LT(std::stoi(lines.out), 100);
  EXPECT_THAT(
      run("prometheus --summary").out,
      AllOf(
          HasSubstr(
              R"(rowbench_primitive_ceiling_ratio{primitive="scan",impl="tuned",gpu="Model A",gpu_uuid="GPU-1"} 0.375)"),
          Not(HasSubstr("rowbench_case_"))));
}

TEST_F(Export, TakesPlainFilesAndInventsNoFigureForThem) {
  write("runs/map.json", made_up_plain_file("map", 1, 5000));
  write("runs/set.json", made_up_plain_file("set", 1, 100));
  const auto exported = [&](const std::string& format) {
    return rowbench("export runs --format " + format).out;
  };
  EXPECT_THAT(exported("csv"),
              HasSubstr(R"("insert/8","","","","","",100,,,,,,,,,"2026-01-01T03:00:00+00:00","box")"));
  EXPECT_THAT(exported("markdown"), HasSubstr("| `insert/8` | 5.00 us |"));
  EXPECT_THAT(exported("github"), AllOf(HasSubstr("\"set: insert/8\""), Not(HasSubstr("range"))));
  const JsonNode set = JsonNode::parse(exported("bencher")).at("set: insert/8");
  EXPECT_THAT(set.keys(), ElementsAre("latency"));
  EXPECT_EQ(set.at("latency").at("value").as<double>(), 100);
  EXPECT_THAT(
      exported("prometheus"),
      AllOf(
          HasSubstr(
              R"(rowbench_case_duration_seconds{name="insert/8",host="box",suite="set",label_commit="c1"} 1e-07)"),
          Not(HasSubstr("bytes_per_second")), HasSubstr("status=\"timed\""),
          Not(HasSubstr("status=\"verified\""))));
}

TEST_F(Export, SatisfiesPromtool) {
  if (shell("promtool --version").exit_code != 0) GTEST_SKIP() << "promtool is not installed";
  report.labels = {{"camelCase é", awkward}, {"__name__", "x"}, {"le", "1"}};
  for (const Report& subject : {report, Report{}}) {
    report = subject;
    write("metrics", run("prometheus").out);
    const Finished check = shell("test -s metrics && promtool check metrics <metrics");
    EXPECT_EQ(check.exit_code, 0) << check.out << check.err;
  }
}

TEST_F(Export, KeepsWhatQualifiesAFigure) {
  report.benchmarks[0].pins_l2 = true;
  report.telemetry = {.xids = {{79}}};
  const Finished github = run("github");
  EXPECT_THAT(github.out, HasSubstr("pins L2"));
  EXPECT_THAT(github.err, HasSubstr("hardware: the driver reported Xid 79"));
}

TEST_F(Export, SelectsCasesAndWarnsOfABadRun) {
  report.complete = false;
  report.failed = {{scan + "mine", "item 7 is wrong"}};
  const Finished tuned = run("markdown --impl tuned");
  EXPECT_EQ(tuned.exit_code, 0);
  EXPECT_THAT(tuned.out,
              AllOf(HasSubstr("incomplete"), HasSubstr("item 7 is wrong"), Not(HasSubstr("thrust"))));
  EXPECT_THAT(tuned.err, AllOf(HasSubstr("incomplete"), HasSubstr("1 failure")));
  EXPECT_EQ(run("csv --filter nothing").exit_code, 2);
  EXPECT_THAT(run("xml").err, HasSubstr("unknown format 'xml'; the choices are csv, markdown"));
}

TEST_F(Export, GoogleBenchmarksCompareScriptReadsOurReports) {
  const std::string script = "/usr/bin/python3 -B /usr/share/benchmark/compare.py ";
  if (shell(script + "--help").exit_code != 0)
    GTEST_SKIP() << "libbenchmark-tools or python3-scipy is not installed";
  write("a.json", to_json_text(report));
  report.benchmarks[0].real_time = 2500;
  write("b.json", to_json_text(report));
  const Finished compared = shell(script + "--no-color benchmarks a.json b.json");
  EXPECT_EQ(compared.exit_code, 0) << compared.err;
  EXPECT_THAT(compared.out, AllOf(ContainsRegex("9x9/tuned +\\+0.2500 +\\+0.2500 +2000 +2500"),
                                  ContainsRegex("9x9/thrust +\\+0.0000")));
}

}  // namespace
}  // namespace rowbench::suite::test
