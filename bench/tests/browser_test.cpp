// The pages in headless Chromium.
#include "bench/tests/support/browser.hpp"

#include <gtest/gtest.h>

#include "bench/render/page/pages.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {
namespace {

using Json = Browser::Json;

/// A real one, with more findings than a certificate shows unfolded.
Report qualification_with(const std::string& word) {
  Report report = read_report(ROWBENCH_SOURCE_DIR "/docs/results/h100-qualify.json");
  report.health->findings.assign(9, {"faulty", word, word + std::string(200, 'x')});
  report.health->telemetry.serial = word;
  return report;
}

/// A page of each kind, with failures, steps and outliers. `word` is in every text that a report can hold.
std::vector<std::string> pages_with(const std::string& word) {
  analysis::Collection history, fleet;
  for (int day = 1; day <= 8; ++day) {
    Report report = made_up_run(word, day, day < 6 ? 1 : 0.7);
    report.labels[word] = word + fmt::to_string(day);
    report.device->name = report.device->driver = report.suite = report.build.commit = word;
    report.roles[word] = "user";
    add_case(report, word, word, 100);
    for (Measurement& m : report.benchmarks) m.name += word, m.primitive = m.variant = word;
    report.benchmarks.emplace_back(report.benchmarks.back()).type = word;
    if (day == 2) report.failed = report.skipped = {{fmt::format("{0}/{0}", word), word}};
    history.reports.push_back(report);
    report.device->uuid += fmt::to_string(day);
    fleet.reports.push_back(report);
  }
  return {page::run_page(history.reports[1], {{word}}), page::run_page(qualification_with(word)),
          page::history_page(trace_history(history, {}), {{word}}),
          page::history_page(trace_history(history, {.by_commit = true})),
          page::fleet_page(survey_fleet(fleet, {.expected_hosts = {word + '2'}}), {{word}})};
}

class InBrowser : public testing::Test, public Sandbox {
 protected:
  void SetUp() override {
    if (shell("command -v chromium").exit_code != 0) GTEST_SKIP() << "chromium is not installed";
    browser_.emplace(path(""));
  }
  void TearDown() override {
    if (!browser_) return;
    EXPECT_EQ(browser_->complaints(), std::vector<std::string>{});
  }

  void show(const std::string& contents, const std::string& extension = ".html") {
    const std::string name = fmt::to_string(++shown_) + extension;
    write(name, contents);
    browser_->open(path(name));
  }

  void set_width(int pixels) {
    browser_->call("Emulation.setDeviceMetricsOverride",
                   {{"width", pixels}, {"height", 700}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  /// `expression` of each element `e` that matches.
  Json each(const std::string& selector, const std::string& expression) {
    return browser_->evaluate(
        fmt::format("Array.from(document.querySelectorAll('{}'), e => {})", selector, expression));
  }
  Json visible_column(int column) {
    return each(".sortable tbody tr:not([hidden])", fmt::format("e.cells[{}].innerText", column));
  }
  void sort_by(int column) {
    each(fmt::format(".sortable th:nth-child({}) button", column + 1), "e.click()");
  }
  void filter(const std::string& words) {
    each(".filter input", "(e.focus(), e.select())");
    browser_->call("Input.insertText", {{"text", words}});
  }

  std::optional<Browser> browser_;
  int shown_ = 0;
};

TEST_F(InBrowser, ChartsShowWithScriptsBlocked) {
  browser_->call("Emulation.setScriptExecutionDisabled", {{"value", true}});
  for (const std::string& page : pages_with("plain")) {
    show(page);
    const Json heights = each("figure .chart", "e.getBoundingClientRect().height");
    ASSERT_GE(heights.size(), 2);
    EXPECT_GT(*std::min_element(heights.begin(), heights.end()), 100);
    EXPECT_EQ(each("input, button", "e.tagName"), Json::array());
  }
}

TEST_F(InBrowser, TextFromAReportStaysText) {
  const std::string word = "</title></svg>\"'><u class=planted>{}&amp;</u>";
  for (const std::string& page : pages_with(word)) {
    show(page);
    EXPECT_EQ(each(".planted", "e.outerHTML"), Json::array());
    EXPECT_NE(browser_->evaluate("document.body.innerText").get<std::string>().find(word), std::string::npos);
  }
  Report report = made_up_run();
  report.device->name = word;
  show(page::row_length_poster(report), ".svg");
  EXPECT_EQ(each("parsererror, .banner", "e.textContent"), Json::array({word}));
}

TEST_F(InBrowser, ACertificatePrintsOnOneSheet) {
  show(page::run_page(qualification_with("plain")));
  each("section", "e.remove()");
  browser_->call("Emulation.setEmulatedMedia", {{"media", "print"}});
  const Json sizes = each("main *", "parseFloat(getComputedStyle(e).fontSize) * e.currentCSSZoom");
  EXPECT_GE(*std::min_element(sizes.begin(), sizes.end()), 12);  // 9 pt
  for (const auto& [width, height] : {std::pair{8.27, 11.69}, {8.5, 11}}) {
    write("sheet",
          browser_->call("Page.printToPDF", {{"paperWidth", width}, {"paperHeight", height}})["data"]);
    EXPECT_EQ(shell("base64 -d sheet | grep -ac '/Type /Page$'").out, "1\n");
  }
}

TEST_F(InBrowser, NoTableRunsOffASheet) {
  constexpr int width = 718;  // Of A4, within its margins.
  set_width(width);
  browser_->call("Emulation.setEmulatedMedia", {{"media", "print"}});
  analysis::Collection fleet;
  for (const char* uuid : {"1", "2"}) {
    fleet.reports.push_back(read_report(ROWBENCH_SOURCE_DIR "/docs/results/h100.json"));
    fleet.reports.back().device->uuid += uuid;
  }
  std::vector<std::string> pages = pages_with("plain");
  pages.push_back(page::fleet_page(survey_fleet(fleet, {})));
  pages.push_back(page::run_page(fleet.reports.front()));
  for (const std::string& page : pages) {
    show(page);
    const Json edges = each("table", "e.getBoundingClientRect().right");
    EXPECT_LE(*std::max_element(edges.begin(), edges.end()), width);
  }
}

TEST_F(InBrowser, TablesSortByValueAndFilterByWords) {
  Report report = made_up_run();
  report.skipped.push_back({"scan/inclusive_sum/f32/9x9/tuned", "too large"});
  show(page::run_page(report));
  EXPECT_EQ(visible_column(3).size(), 25);

  filter("TUNED  -power_law");
  EXPECT_EQ(each("output", "e.textContent"), Json::array({"6 of 25"}));
  sort_by(3);
  EXPECT_EQ(visible_column(3), Json::array({"2.00", "200", "1700", "1800", "1900", ""}));
  sort_by(3);
  EXPECT_EQ(visible_column(3), Json::array({"1900", "1800", "1700", "200", "2.00", ""}));

  filter("100x1000/");
  sort_by(1);
  EXPECT_EQ(visible_column(1), Json::array({"host", "looped", "thrust", "tuned"}));
}

TEST_F(InBrowser, PagesFitAPhoneAndFollowTheColourScheme) {
  set_width(360);
  const auto background_in = [&](const char* scheme) {
    const Json feature{{"name", "prefers-color-scheme"}, {"value", scheme}};
    browser_->call("Emulation.setEmulatedMedia", {{"features", Json::array({feature})}});
    return each("body", "getComputedStyle(e).backgroundColor");
  };
  for (const std::string& page : pages_with("a_long_name_without_any_place_at_which_to_break_it")) {
    show(page);
    EXPECT_LE(browser_->evaluate("document.documentElement.scrollWidth"), 360);
    EXPECT_NE(background_in("light"), background_in("dark"));
  }
}

TEST_F(InBrowser, OnAPhoneARowShowsItsNameAndItsFiguresTogether) {
  set_width(360);
  for (const std::string& page : pages_with("a_long_name_without_any_place_at_which_to_break_it")) {
    show(page);
    if (!each(".certificate", "1").empty()) {  // It has no listing.
      EXPECT_EQ(each(".certificate .table", "e.scrollWidth - e.clientWidth"), Json::array({0}));
      continue;
    }
    const Json edges = each(".listing td", "e.getBoundingClientRect().right");
    ASSERT_GT(edges.size(), 20);
    EXPECT_LE(*std::max_element(edges.begin(), edges.end()), 360);
    EXPECT_EQ(
        each(".sortable tbody td:nth-child(3):not(:empty)", "getComputedStyle(e, '::before').content").at(0),
        each(".sortable th:nth-child(3)", "JSON.stringify(e.textContent)").at(0));
    filter("nothing_has_this");
    EXPECT_EQ(each(".sortable tbody tr", "e.offsetHeight").at(0), 0);
  }
}

TEST_F(InBrowser, ReportsWithNothingToDrawRaiseNoError) {
  Report empty_rows = made_up_run();
  empty_rows.benchmarks.clear();
  add_case(empty_rows, "0x5", "tuned", 0);
  for (const Report& report : {Report{}, empty_rows}) {
    const analysis::Collection twice{{report, report}};
    for (const std::string& page : {page::run_page(report), page::history_page(trace_history(twice, {})),
                                    page::fleet_page(survey_fleet(twice, {}))}) {
      show(page);
      EXPECT_EQ(each(".verdict", "e.textContent").size(), 1);
    }
  }
}

// Without this, a driver that heard nothing would pass every test above.
TEST_F(InBrowser, AnErrorOrARequestWouldBeNoticed) {
  show("<script>console.error('noticed')</script>");
  EXPECT_EQ(browser_->complaints().size(), 1);
  show("<img src='absent.png'>");
  EXPECT_GT(browser_->complaints().size(), 1);
  browser_.reset();
}

}  // namespace
}  // namespace rowbench::suite::test
