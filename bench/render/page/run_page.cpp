#include <algorithm>

#include "bench/render/health_facts.hpp"
#include "bench/render/page/certificate.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/render/page/parts.hpp"
#include "bench/render/page/profile_charts.hpp"
#include "bench/render/page/run_charts.hpp"
#include "bench/render/page/run_tables.hpp"
#include "bench/render/page/time_charts.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

bool has_slow_memory(const Report& report) {
  return report.ceilings.bandwidth_percent().value_or(100) < healthy_bandwidth_percent;
}

Headline headline_of(const Report& report) {
  const auto say = [&](Tone tone, const std::string& word, const std::string& sentence) {
    return Headline{tone, word, model_of(report),
                    fmt::format("{} Run on {} at {} UTC.", sentence, host_of(report), time_of(report))};
  };
  const Standing standing = standing_of(report);
  if (standing.state == Standing::State::incomplete)
    return say(Tone::warning, "Incomplete",
               "The run had not ended after " + count_of(report.benchmarks.size(), "case") + ".");
  if (standing.is_fault())
    return say(Tone::bad, "Fail",
               report.failed.empty() ? "It failed because " + standing.failures.front().reason + '.'
                                     : count_of(standing.failures.size(), "check") + " failed.");
  if (standing.state == Standing::State::cpu_only) return say(Tone::neutral, "CPU only", "No GPU code ran.");
  if (shared_its_gpu(report))
    return say(Tone::warning, "Pass", "Every result is right, but another process used the GPU.");
  if (has_slow_memory(report))
    return say(Tone::warning, "Pass", "Every result is right, but the memory is slow.");
  if (report.skipped.empty()) return say(Tone::good, "Pass", "Every result is right.");
  return say(Tone::good, "Pass",
             "Every result is right, with " + count_of(report.skipped.size(), "case") + " skipped.");
}

Html verdict_note(const Report& report) {
  const std::optional<std::string> line = summary_of(report);
  return line ? html(R"(<p class="note">{}</p>)", *line) : Html{};
}

Html failure_notice(const Report& report) {
  std::vector<Html> entries;
  entries.reserve(report.failed.size());
  for (const Incident& failure : report.failed) entries.push_back(entry(text(failure.name), failure.reason));
  return notice(Tone::bad, "Failed", entries);
}

Html skip_notice(const Report& report) {
  std::map<std::string, std::vector<std::string>> names_of_reason;
  for (const Incident& skip : report.skipped) names_of_reason[skip.reason].push_back(skip.name);
  std::vector<Html> entries;
  entries.reserve(names_of_reason.size());
  for (const auto& [reason, names] : names_of_reason) {
    entries.push_back(
        entry(text(names.size() == 1 ? names.front() : count_of(names.size(), "case")), reason));
  }
  return notice(Tone::neutral, "Skipped, and so neither right nor wrong", entries);
}

Tile ceiling_tile(const std::string& label, double rate, std::optional<double> theoretical) {
  Tile tile{label, format_figure(rate / 1e9), "GB/s"};
  if (!theoretical) return tile;
  tile.percent = 100 * rate / *theoretical;
  tile.note = fmt::format("{:.0f}% of the theoretical {}", *tile.percent, format_rate(*theoretical));
  if (*tile.percent < healthy_bandwidth_percent) tile.tone = Tone::warning;
  return tile;
}

Html run_tiles(const Report& report) {
  const std::size_t verified = count_verified(report), unproven = count_unproven(report),
                    all = verified + report.failed.size() + report.skipped.size();
  const auto marked = [&](bool Measurement::*doubt) {
    return std::count_if(report.benchmarks.begin(), report.benchmarks.end(),
                         [&](auto& m) { return m.*doubt; });
  };
  std::vector<Tile> row{
      {"Verified", fmt::to_string(verified), "of " + count_of(all, "case"),
       fmt::format("{} failed, {} skipped; {} throttled, {} noisy", report.failed.size(),
                   report.skipped.size(), marked(&Measurement::throttled), marked(&Measurement::noisy)),
       100 * static_cast<double>(verified) / std::max(static_cast<double>(all), 1.0),
       report.failed.empty() ? Tone::neutral : Tone::bad}};
  if (unproven > 0) row.front().note += fmt::format("; also {} of the reference itself", unproven);
  const Ceilings& ceilings = report.ceilings;
  if (ceilings.copy) row.push_back(ceiling_tile("Copy ceiling", *ceilings.copy, ceilings.theoretical));
  if (ceilings.read) row.push_back(ceiling_tile("Read ceiling", *ceilings.read, ceilings.theoretical));
  if (ceilings.cpu_copy) {
    row.push_back(ceiling_tile("CPU copy ceiling", *ceilings.cpu_copy, std::nullopt));
    row.back().note = "on a host with " + count_of(report.context.num_cpus, "thread");
  }
  return tiles(row);
}

Html telemetry_section(const Report& report) {
  if (!report.telemetry) return {};
  std::vector<Fact> facts = identity_in(*report.telemetry);
  for (const Fact& fact : condition_in(*report.telemetry)) facts.push_back(fact);
  return figure("Condition", report.telemetry->unavailable.value_or(""), fact_list(facts)) +
         time_charts(*report.telemetry);
}

}  // namespace

std::string run_page(const Report& report, const Omissions& left_out) {
  if (report.health) return certificate_page(report, left_out);
  const Palette palette = palette_of(report);
  const std::vector<Sweeps> primitives =
      report.profile ? std::vector<Sweeps>{} : find_sweeps(report.benchmarks);
  std::vector<Section> sections;
  sections.reserve(primitives.size() + 3);
  if (report.profile) sections.push_back({"Profile", profile_charts(*report.profile)});
  for (const Sweeps& sweeps : primitives) {
    sections.push_back({sweeps.primitive, grid(RunCharts(report, sweeps, palette).cards())});
  }
  sections.push_back({"Telemetry", telemetry_section(report)});
  sections.push_back({"All cases", skip_notice(report) + case_table(report, palette)});

  const Html speed = figure(
      "Speed", "Median and range, for one variant and type of each primitive. The loop counts as a peer.",
      scorecard(report, primitives));
  const Html system = figure("Device and software", "", fact_list(facts_of(report)));
  return document(headline_of(report), left_out,
                  verdict_note(report) + failure_notice(report) + health_notice(findings_of(report)) +
                      run_tiles(report) + grid(speed + system),
                  sections);
}

}  // namespace rowbench::suite::page
