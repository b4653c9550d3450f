// What the pages hold. browser_test.cpp tests how they behave.
#include <gtest/gtest.h>

#include <set>

#include "bench/cases/selection.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/render/page/run_charts.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {
namespace {

using namespace page;
using Names = std::vector<std::string>;

#define EXPECT_HOLDS(page, part) EXPECT_NE((page).find(part), std::string::npos) << "it lacks " << (part)

Names shapes_of(const Sweep& sweep) {
  Names shapes;
  for (const Stop& stop : sweep) shapes.push_back(stop.shape);
  return shapes;
}

TEST(Html, EscapesTextButNotMarkup) {
  EXPECT_EQ(html("<p title=\"{}\">{}{:.1f}</p>", "\"&", html("<b>{}</b>", std::string("<i>")), 2.0).markup(),
            "<p title=\"&#34;&#38;\"><b>&#60;i&#62;</b>2.0</p>");
}

TEST(Axis, HasRoundTicksAndCoversItsValues) {
  const auto labels_of = [](const Axis& axis) {
    Names labels;
    for (const Axis::Tick& tick : axis.ticks) labels.push_back(tick.label);
    return labels;
  };
  EXPECT_EQ(labels_of(linear_axis("", 0, 106)), (Names{"0", "20", "40", "60", "80", "100"}));
  EXPECT_EQ(labels_of(linear_axis("", -11, 6)), (Names{"-10", "-5", "0", "5"}));
  EXPECT_EQ(labels_of(log_axis("", 0.5, 3000)), (Names{"0.1", "1", "10", "100", "1000"}));
  for (const Axis& axis : {linear_axis("", 7, 7), log_axis("", 7, 7), log_axis("", 1e-30, 1e30)}) {
    EXPECT_GE(axis.fraction(7), 0);
    EXPECT_LE(axis.fraction(7), 1);
  }
}

TEST(Palette, KeepsBuiltInColoursAndNeverRepeatsAStyle) {
  Names names{"looped", "tuned"};
  for (int i = 0; i < 40; ++i) names.push_back(fmt::format("mine{}", i));
  const Palette palette(names);
  EXPECT_EQ(palette["looped"].colour, Palette({"looped"})["looped"].colour);
  std::set<std::string> samples;
  for (const std::string& name : names) samples.insert(palette[name].sample().markup());
  EXPECT_EQ(samples.size(), names.size());
}

TEST(Sweeps, SortShapesOntoTheirCharts) {
  Report report = made_up_run();
  add_case(report, "7x77", "tuned", 1);
  add_case(report, "0x5", "tuned", 0);
  add_case(report, "a_new_kind", "tuned", 1);
  const Sweeps sweeps = find_sweeps(report.benchmarks).at(0);
  EXPECT_EQ(shapes_of(sweeps.by_row_length), (Names{"1000000x10", "10000x1000", "10x1000000"}));
  EXPECT_EQ(shapes_of(sweeps.by_size), (Names{"1x1000", "100x1000", "10000x1000"}));
  EXPECT_EQ(shapes_of(sweeps.others), (Names{"power_law@10000000", "7x77", "a_new_kind"}));
}

TEST(Sweeps, OfTheStandardSuiteFillEveryPrimitivesCharts) {
  const Catalog catalog = Catalog::built_in();
  std::vector<Measurement> measurements;
  for (const Case& subject : select_cases(catalog, {}, Purpose::timing)) {
    const Workload& workload = subject.workload;
    measurements.push_back({.primitive = workload.primitive->name,
                            .variant = workload.variant->name,
                            .type = std::string(name_of(workload.type)),
                            .shape = workload.shape.name,
                            .bytes_per_second = 1,
                            .percent_of_ceiling = 1});
  }
  const std::vector<Sweeps> all = find_sweeps(measurements);
  EXPECT_EQ(all.size(), catalog.primitives().size());
  for (const Sweeps& sweeps : all) {
    EXPECT_GE(sweeps.by_row_length.size(), 4) << sweeps.primitive;
    EXPECT_GE(sweeps.by_size.size(), 5) << sweeps.primitive;
  }
}

TEST(RunCharts, PutTheCpuAgainstTheGpusCeiling) {
  const Report report = made_up_run();
  const Sweeps sweeps = find_sweeps(report.benchmarks).at(0);
  const LineChart chart = RunCharts(report, sweeps, palette_of(report)).row_length_chart();
  EXPECT_EQ(chart.positions, (std::vector<double>{10, 1000, 1000000}));
  EXPECT_EQ(chart.series.front().name, "tuned");
  EXPECT_DOUBLE_EQ(chart.series.front().data[0].value().value, 90);
  EXPECT_EQ(chart.series.back().name, "host");
  EXPECT_DOUBLE_EQ(chart.series.back().data[0].value().value, 2);
}

TEST(RunPage, SaysWhetherTheGpuIsRightAndFast) {
  const std::string page = run_page(made_up_run());
  for (const char* part : {"<title>Pass: Model A", "80% of the theoretical 2500 GB/s", "GPU-node1",
                           "<b>88%</b> <small>80–95</small>", "<b>2.00×</b>",
                           "tuned beats the CPU from 100K items", "At 10M it is 950× as fast as the loop"}) {
    EXPECT_HOLDS(page, part);
  }
}

TEST(RunPage, SaysWhatItsSpeedCoversAndNamesAPeerThatWins) {
  Report report = made_up_run();
  for (Measurement& m : report.benchmarks) m.items_per_second = 1e7 * 1e9 / m.real_time;
  EXPECT_EQ(run_page(report).find("wins by"), std::string::npos);
  report.benchmarks[1].bytes_per_second = 1.002 * report.benchmarks[0].bytes_per_second;
  const std::string page = run_page(report);
  for (const char* part : {"inclusive_sum, f32: 4 shapes of 10M items", "thrust wins by 0.200%",
                           "a peer is fastest on 1 of 6 workloads with one: thrust 1."}) {
    EXPECT_HOLDS(page, part);
  }
}

TEST(RunPage, NeverCallsAnythingElseAPass) {
  Report report = made_up_run("node1", 1, 0.5);
  EXPECT_HOLDS(run_page(report), "but the memory is slow");
  report.verdict = "cpu_only";
  EXPECT_HOLDS(run_page(report), "<title>CPU only");
  report.complete = false;
  EXPECT_HOLDS(run_page(report), "<title>Incomplete");
  report.failed.push_back({"a/case", "item 7 is wrong"});
  const std::string page = run_page(report);
  EXPECT_HOLDS(page, "<title>Fail");
  EXPECT_LT(page.find("item 7 is wrong"), page.find("Copy ceiling"));
}

TEST(RunPage, TellsAForbiddenSkipFromARunOfNothing) {
  Report report = made_up_run();
  report.verdict = "fail";
  report.skipped.push_back({"a/case", "it needs 90 GiB"});
  EXPECT_HOLDS(run_page(report), "because it skipped 1 case, which its flags did not allow.");
  report.benchmarks.clear();
  EXPECT_HOLDS(run_page(report), "because no case ran.");
}

TEST(Certificate, NamesTheFaultAndWhatWasNotTested) {
  Report report = made_up_run();
  report.health = {.verdict = "FAULTY", .findings = {{"faulty", "unit", "fp64 on SM 5"}}};
  report.health->units = {{{"fp32", true}, {"fp64", false}}};
  EXPECT_HOLDS(run_page(report), ": bad unit");
  EXPECT_HOLDS(run_page(report), "Certificate of qualification for GPU 0");
  EXPECT_HOLDS(run_page(report), "<b>Right on every SM:</b> fp32. <b>Not verified:</b> fp64, ");
}

TEST(FleetPage, GivesNoPassToAHostOnWhichNoGpuCodeRan) {
  analysis::Collection collection{{made_up_run()}};
  EXPECT_HOLDS(fleet_page(survey_fleet(collection, {})), ">PASS<");
  collection.reports[0].device.reset();
  collection.reports[0].verdict = "cpu_only";
  EXPECT_HOLDS(fleet_page(survey_fleet(collection, {})), ">CPU ONLY<");
}

TEST(RunPage, MarksDoubtfulAndAbsentCases) {
  Report report = made_up_run();
  EXPECT_EQ(run_page(report).find("marker hollow"), std::string::npos);
  report.benchmarks[0].throttled = report.benchmarks[1].noisy = report.benchmarks[2].extrapolated = true;
  report.skipped.push_back({report.benchmarks[5].name, "it needs 90 GiB"});
  report.benchmarks.erase(report.benchmarks.begin() + 5);
  const std::string page = run_page(report);
  for (const char* part : {"marker hollow", "<circle class=\"noisy\"", "<path class=\"throttled\"", "~2.00",
                           "thrust: 1 skipped", "<pre>it needs 90 GiB</pre>"}) {
    EXPECT_HOLDS(page, part);
  }
}

TEST(Pages, OfAThousandReportsOfTwoHundredCasesStayUnderTwentyMegabytes) {
  Report report = made_up_run();
  while (report.benchmarks.size() < 200)
    add_case(report, fmt::format("{}x7", report.benchmarks.size()), "tuned", 900);
  analysis::Collection collection;
  for (int i = 0; i < 1000; ++i)
    collection.reports.emplace_back(report).device->uuid = fmt::format("GPU-{:036}", i);
  for (const std::string& page :
       {history_page(trace_history(collection, {})), fleet_page(survey_fleet(collection, {}))}) {
    EXPECT_HOLDS(page, "<p>1000 ");
    EXPECT_LT(page.size(), 20'000'000);
  }
}

TEST(Poster, NeedsASweep) {
  Report report = made_up_run();
  EXPECT_HOLDS(row_length_poster(report), "Row length (items)");
  report.benchmarks.resize(4);
  EXPECT_THROW(row_length_poster(report), InputError);
}

}  // namespace
}  // namespace rowbench::suite::test
