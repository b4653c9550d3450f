#include "bench/qualify/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/render/health_facts.hpp"
#include "bench/report/findings.hpp"
#include "bench/util/regex.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

using Finding = Health::Finding;

std::size_t rank_of(const Finding& finding) {
  return std::ranges::find(severities, finding.severity) - severities.begin();
}

/// How fast a total grew in the steady phases, by the points that lie within them.
template <class Point, class Total>
std::optional<double> steady_rate(const std::vector<Health::Phase>& phases, const std::vector<Point>& series,
                                  Total Point::*total) {
  double growth = 0, seconds = 0;
  for (std::size_t i = 1; i < series.size(); ++i) {
    const Point &from = series[i - 1], &to = series[i];
    const std::optional<double> before = from.*total, after = to.*total;
    const auto holds_both = [&](const Health::Phase& phase) {
      return phase.name == "steady" && phase.start <= from.seconds && to.seconds <= phase.end;
    };
    if (!before || after < before || std::ranges::none_of(phases, holds_both)) continue;
    growth += *after - *before;
    seconds += to.seconds - from.seconds;
  }
  constexpr double least_seconds = 0.5;  // The energy counter moves about ten times a second.
  return growth > 0 && seconds >= least_seconds ? std::optional(growth / seconds) : std::nullopt;
}

std::vector<Finding> judge_coverage(const Health& health) {
  std::vector<Finding> findings;
  if (health.memory_covered < least_memory_covered) {
    findings.push_back({"untested", "coverage",
                        fmt::format("only {} of the memory could be covered, and {:.0f}% must be",
                                    format_share(health.memory_covered), 100 * least_memory_covered)});
    if (Regex("G[HB][0-9]00").find(health.telemetry.name.value_or("")))
      findings.back().detail += "; Linux's page cache may hold the rest, until it is dropped";
  }
  if (health.sms_covered < 1)
    findings.push_back(
        {"untested", "coverage", fmt::format("only {} SMs could be tested alone", sms_covered(health))});
  for (const Health::Unit& unit : health.units.value_or(std::vector<Health::Unit>{})) {
    if (!unit.verified)
      findings.push_back({"untested", "coverage", unit.name + " could not be verified on every SM"});
  }
  return findings;
}

std::string line_of(const Report& report) {
  const Health& health = *report.health;
  std::vector<std::string> parts;
  const auto warnings = std::ranges::count_if(health.findings, &Finding::is_warning);
  if (const auto grave = std::ssize(health.findings) - warnings; grave > 0)
    parts.push_back(health.findings.front().detail +
                    (grave > 1 ? fmt::format(" (and {} more)", grave - 1) : ""));
  if (report.device) {
    parts.push_back(fmt::format("{}, {} of the memory and {} SMs covered, {} launches verified in {:.0f} s",
                                report.device->name, format_share(health.memory_covered), sms_covered(health),
                                health.launches_verified, health.seconds));
    if (health.power_watts) parts.back() += fmt::format(" at {:.0f} W", *health.power_watts);
    if (warnings > 0) parts.push_back(count_of(warnings, "warning"));
    for (const Finding& finding : health.findings) {
      if (finding.kind == "unknown" || finding.kind == "code" || finding.kind == "planted")
        parts.push_back(finding.detail);
    }
  }
  return fmt::format("{}: {}", health.verdict, fmt::join(parts, "; "));
}

std::string figure_table(const Health& health) {
  if (health.figures.empty()) return "";
  std::vector<std::vector<std::string>> rows{figure_headings};
  for (const Health::Figure& figure : health.figures) rows.push_back(figure_cells(figure, health.baseline));
  return format_columns(rows, "lrrrr") + display_text(describe(health.baseline)) + '\n';
}

}  // namespace

Report judge_health(Report report, const Telemetry& telemetry, const Baselines& baselines,
                    const std::optional<Health::Finding>& ending) {
  Health& health = *report.health;
  health.telemetry = telemetry;
  health.power_limit_watts = telemetry.power_limit_watts;
  health.power_watts = steady_rate(health.phases, telemetry.readings, &Telemetry::Reading::joules);
  const std::optional<double> traffic = steady_rate(health.phases, health.traffic, &Health::Traffic::bytes);
  if (traffic && health.power_watts) health.gigabytes_per_joule = *traffic / 1e9 / *health.power_watts;

  std::vector<Finding>& findings = health.findings;
  const auto add = [&](const std::vector<Finding>& more) {
    findings.insert(findings.end(), more.begin(), more.end());
  };
  const bool ran_its_course = report.device && !ending && findings.empty();
  add(findings_in(telemetry));
  if (ending) add({*ending});
  if (ran_its_course) add(judge_coverage(health));
  if (!health.figures.empty()) {
    if (!report.device->ran_own_code()) add({{"warning", "code", foreign_code_warning}});
    health.baseline = baselines.for_model(report.device->name, report.ceilings);
    add(judge_speed(health.figures, health.baseline, report.device->ran_own_code()));
    add(judge_by_publications(report.device->name, health.figures));
    add(judge_lanes(telemetry.pcie, health.baseline));
  }
  if (const auto planted = report.labels.find(planted_label); planted != report.labels.end())
    add({{"warning", "planted",
          "the fault '" + planted->second + "' was planted, so this says nothing of the GPU"}});
  std::ranges::stable_sort(findings, {}, rank_of);

  health.verdict = findings.empty() ? health_verdicts.back() : health_verdicts.at(rank_of(findings.front()));
  report.complete = !ending || ending->kind != "incomplete";
  report.verdict = health.verdict == "HEALTHY" ? "pass" : "fail";
  report.verdict_line = line_of(report);
  for (const Finding& finding : findings) {
    if (!finding.is_warning() && finding.kind != "incomplete")
      report.failed.push_back({finding.kind, finding.detail});
  }
  return report;
}

int exit_code_of(const Health& health) {
  return health.verdict == "HEALTHY" ? 0 : health.verdict == "UNTESTED" ? 2 : 1;
}

std::string describe_health(const Report& report) {
  const Health& health = *report.health;
  std::string text = figure_table(health);
  if (health.gigabytes_per_joule)
    text += fmt::format("{} GB a joule in the steady phase\n", format_figure(*health.gigabytes_per_joule));
  for (const Finding& finding : health.findings)
    text += fmt::format("FINDING {} {}: {}\n", finding.severity, finding.kind, display_text(finding.detail));
  return text + display_text(*report.verdict_line) + '\n';
}

}  // namespace rowbench::suite
