#include "bench/render/page/certificate.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "bench/render/health_facts.hpp"
#include "bench/render/page/table.hpp"
#include "bench/render/page/time_charts.hpp"

namespace rowbench::suite::page {
namespace {

Tone tone_of(const Health& health) {
  return health.verdict == "HEALTHY" ? Tone::good : health.verdict == "FAULTY" ? Tone::bad : Tone::warning;
}

/// "bad unit"
std::string trouble_in(const Health::Finding& finding) {
  static const std::map<std::string, std::string> known{
      {"address", "bad memory"},      {"sm", "bad SM"},
      {"unit", "bad unit"},           {"upset", "passing upset"},
      {"recurring", "wrong results"}, {"known_answer", "wrong results"},
      {"transfer", "bad transfer"},   {"gpu_error", "GPU error"},
      {"xid", "Xid error"},           {"lost", "lost from the bus"},
      {"ecc", "ECC errors"},          {"remap", "memory repair"},
      {"recovery", "needs recovery"}, {"board", "board fault"},
      {"pcie", "PCIe link"},          {"other_process", "in use"}};
  return known.contains(finding.kind) ? known.at(finding.kind) : finding.kind;
}

Headline headline_of(const Report& report) {
  const Health& health = *report.health;
  std::string title = report.device ? report.device->name : health.telemetry.name.value_or("GPU");
  if (health.verdict != "HEALTHY" && !health.findings.empty())
    title += ": " + trouble_in(health.findings.front());
  const auto number = report.labels.find(gpu_label);
  return {
      tone_of(health), health.verdict, title,
      fmt::format("Certificate of qualification for GPU {} of {}, serial {}. Tested at {} UTC, for {:.0f} s.",
                  number == report.labels.end() ? "0" : number->second, host_of(report),
                  health.telemetry.serial.value_or("unknown"), time_of(report), health.seconds)};
}

Html scope_of(const Health& health) {
  std::vector<std::string> tested, untested;
  for (Health::Unit unit : health.units.value_or(std::vector<Health::Unit>{})) {
    std::ranges::replace(unit.name, '_', ' ');
    (unit.verified ? tested : untested).push_back(unit.name);
  }
  if (!health.units) untested.emplace_back("tensor cores");
  untested.push_back(
      fmt::format("{:.1f}% of the memory", 100 - std::floor(1000 * health.memory_covered) / 10));
  return html(
      R"(<p class="scope-of-test">{}<b>Not verified:</b> {}, links between GPUs, and the video engines.</p>)",
      tested.empty() ? Html{}
                     : html("<b>Right on every SM:</b> {}. ", fmt::to_string(fmt::join(tested, ", "))),
      fmt::to_string(fmt::join(untested, ", ")));
}

Html coverage_tiles(const Report& report) {
  const Health& health = *report.health;
  if (!report.device) return {};
  Tile power{"Steady power", "unknown"};
  if (health.power_watts) power = {power.label, fmt::format("{:.0f}", *health.power_watts), "W"};
  if (health.power_watts && health.power_limit_watts >= 1) {
    power.percent = 100 * *health.power_watts / *health.power_limit_watts;
    power.note = fmt::format("{:.0f}% of the limit", *power.percent);
  }
  if (health.gigabytes_per_joule)
    power.note += fmt::format("{}{} GB a joule", power.note.empty() ? "" : "; ",
                              format_figure(*health.gigabytes_per_joule));
  return tiles({{"Memory covered", format_share(health.memory_covered), "", "each bit both ways",
                 100 * health.memory_covered,
                 health.memory_covered < least_memory_covered ? Tone::warning : Tone::neutral},
                {"SMs covered", sms_covered(health), "", "each ran alone", 100 * health.sms_covered,
                 health.sms_covered < 1 ? Tone::warning : Tone::neutral},
                {"Launches verified", fmt::to_string(health.launches_verified), "", "bit for bit"},
                power});
}

Html figure_table(const Health& health) {
  Table table(figure_headings, "lrrrr");
  for (const Health::Figure& figure : health.figures) {
    std::vector<Cell> row;
    for (const std::string& cell : figure_cells(figure, health.baseline)) row.push_back({text(cell)});
    if (health.baseline.finds_slow(figure)) row[3].content = html("<mark>{}</mark>", row[3].content);
    table.add(row);
  }
  return table.plain();
}

std::vector<Fact> identity_of(const Report& report) {
  const Telemetry& telemetry = report.health->telemetry;
  std::vector<Fact> facts = identity_in(telemetry);
  if (!report.device && telemetry.uuid) facts.push_back({"UUID", *telemetry.uuid});
  for (const Fact& fact : facts_of(report)) facts.push_back(fact);
  return facts;
}

}  // namespace

std::string certificate_page(const Report& report, const Omissions& left_out) {
  const Health& health = *report.health;
  const Html certificate = scope_of(health) + health_notice(health.findings) + coverage_tiles(report) +
                           grid(figure("Speed", describe(health.baseline), figure_table(health)) +
                                figure("Condition", "", fact_list(condition_in(health.telemetry)))) +
                           figure("Device and software", "", fact_list(identity_of(report)));
  return document(headline_of(report), left_out, html(R"(<div class="certificate">{}</div>)", certificate),
                  {{"Over time", time_charts(health.telemetry, health.phases, health.traffic)}});
}

}  // namespace rowbench::suite::page
