#include "bench/render/page/certificate.hpp"

#include "bench/render/health_facts.hpp"
#include "bench/render/page/table.hpp"
#include "bench/render/page/time_charts.hpp"

namespace rowbench::suite::page {
namespace {

Tone tone_of(const Health& health) {
  return health.verdict == "HEALTHY" ? Tone::good : health.verdict == "FAULTY" ? Tone::bad : Tone::warning;
}

Headline headline_of(const Report& report) {
  const Health& health = *report.health;
  const std::string if_healthy =
      health.findings.empty()
          ? "Every launch was right, and nothing that was measured is amiss."
          : "Every launch was right, with " + count_of(health.findings.size(), "warning") + '.';
  const std::string sentence =
      health.verdict == "HEALTHY"  ? if_healthy
      : health.verdict == "FAULTY" ? "It gave a wrong result, or had a hardware error."
      : health.verdict == "SLOW"   ? "Every launch was right, but it is slower than it should be."
                                   : "Too little could be tested to say whether it is sound.";
  return {tone_of(health), health.verdict,
          report.device ? report.device->name : health.telemetry.name.value_or("GPU"),
          fmt::format("{} Tested on {} at {} UTC, for {:.0f} s.", sentence, host_of(report), time_of(report),
                      health.seconds)};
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
  return tiles({{"Memory covered", format_share(health.memory_covered), "",
                 "written and read back, each bit both ways", 100 * health.memory_covered},
                {"SMs covered", sms_covered(health), "", "each ran all five primitives alone",
                 100 * health.sms_covered},
                {"Launches verified", fmt::to_string(health.launches_verified), "",
                 "against independent answers, then bit for bit"},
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
  const Html certificate =
      health_notice(health.findings) + coverage_tiles(report) +
      grid(figure("Speed", describe(health.baseline), figure_table(health)) +
           figure("Condition", "As the GPU's own sensors and counters gave it.",
                  fact_list(condition_in(health.telemetry)))) +
      figure("Device and software", "", fact_list(identity_of(report))) +
      html(R"(<p class="note">{}</p>)",
           "Not tested: tensor cores, NVLink, video engines, and the memory that the driver keeps.");
  return document(headline_of(report), left_out, html(R"(<div class="certificate">{}</div>)", certificate),
                  {{"Over time", time_charts(health.telemetry, health.phases, health.traffic)}});
}

}  // namespace rowbench::suite::page
