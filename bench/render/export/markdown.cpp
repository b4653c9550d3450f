#include "bench/render/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "bench/render/export/formats.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

using Cases = std::vector<const Measurement*>;

/// The groups keep the order in which their keys first appear.
template <class KeyOf>
std::vector<Cases> group_by(const Cases& cases, KeyOf key_of) {
  std::vector<Cases> groups;
  std::map<std::string, std::size_t> places;
  for (const Measurement* m : cases) {
    const auto [place, is_new] = places.try_emplace(std::invoke(key_of, *m), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(m);
  }
  return groups;
}

std::string marked(const std::string& figure, const Measurement& m, bool extrapolated) {
  return (extrapolated ? "\\~" : "") + figure + (m.throttled ? " †" : "") + (m.noisy ? " ‡" : "");
}

/// The marks that have no symbol, after the name of each implementation that has any.
std::string marks_in(const Cases& cases) {
  std::vector<std::string> entries;
  for (const Measurement* m : cases) {
    std::vector<std::string> marks = marks_of(*m);
    std::erase_if(marks, [](const std::string& mark) { return mark == "throttled" || mark == "noisy"; });
    if (!marks.empty())
      entries.push_back(fmt::format("{}: {}", markdown_code(m->impl), fmt::join(marks, ", ")));
  }
  return fmt::to_string(fmt::join(entries, "; "));
}

/// The workload's first implementation, and how many times as fast it is as each of the rivals.
std::string workload_row(const Cases& workload, const std::vector<std::string>& rivals, bool with_marks) {
  const Measurement& lead = *workload.front();
  const std::string mark = lead.extrapolated ? "\\~" : "";
  std::vector<std::string> cells{markdown_code(lead.variant + '/' + lead.type + '/' + lead.shape),
                                 markdown_code(lead.impl),
                                 marked(format_time(lead.real_time), lead, lead.extrapolated),
                                 mark + format_figure(lead.bytes_per_second / 1e9),
                                 fmt::format("{}{:.1f}", mark, lead.percent_of_ceiling)};
  for (const std::string& impl : rivals) {
    const auto rival = std::find_if(workload.begin() + 1, workload.end(),
                                    [&](const Measurement* m) { return m->impl == impl; });
    cells.push_back(rival == workload.end()
                        ? "-"
                        : marked(format_figure((*rival)->real_time / lead.real_time) + 'x', **rival,
                                 lead.extrapolated || (*rival)->extrapolated));
  }
  if (with_marks) cells.push_back(marks_in(workload));
  return markdown_row(cells);
}

std::string primitive_table(const Cases& cases) {
  const std::vector<Cases> workloads = group_by(cases, &Measurement::workload);
  Cases followers;
  for (const Cases& workload : workloads)
    followers.insert(followers.end(), workload.begin() + 1, workload.end());

  std::vector<std::string> rivals,
      headings{markdown_code(cases.front()->primitive), "impl", "time", "GB/s", "% ceiling"};
  for (const Cases& implementation : group_by(followers, &Measurement::impl)) {
    rivals.push_back(implementation.front()->impl);
    headings.push_back("vs " + markdown_code(rivals.back()));
  }
  std::string alignments = "ll" + std::string(headings.size() - 2, 'r');
  const bool with_marks = !marks_in(cases).empty();
  if (with_marks) {
    headings.emplace_back("marks");
    alignments += 'l';
  }
  std::string table = markdown_heading(headings, alignments);
  for (const Cases& workload : workloads) table += workload_row(workload, rivals, with_marks);
  return table;
}

std::string description(const Report& report) {
  std::vector<std::string> facts;
  if (const std::optional<DeviceInfo>& gpu = report.device) {
    facts = {markdown_code(gpu->name), "driver " + markdown_code(gpu->driver),
             "runtime " + markdown_code(gpu->runtime)};
  } else {
    facts = {"no GPU"};
  }
  if (report.ceilings.copy)
    facts.push_back(fmt::format("copy {} GB/s", format_figure(*report.ceilings.copy / 1e9)));
  if (report.ceilings.read)
    facts.push_back(fmt::format("read {} GB/s", format_figure(*report.ceilings.read / 1e9)));
  facts.push_back("commit " + markdown_code(report.build.commit));
  for (const auto& [key, value] : report.labels)
    facts.push_back(markdown_code(fmt::format("{}={}", key, value)));
  const std::size_t unproven = count_unproven(report);
  return fmt::format("Measured with {}. {} verified, {} failed, {} skipped{}.{}\n", fmt::join(facts, ", "),
                     count_of(count_verified(report), "case"), report.failed.size(), report.skipped.size(),
                     unproven > 0 ? fmt::format(", {} of the reference itself", unproven) : "",
                     report.complete ? "" : " **The run is incomplete.**");
}

std::string legend(const Cases& cases) {
  std::string text = "A \"vs\" column is that implementation's time over the row's.";
  const auto explain = [&](bool Measurement::*flag, std::string_view meaning) {
    if (std::any_of(cases.begin(), cases.end(), std::mem_fn(flag))) text += meaning;
  };
  explain(&Measurement::extrapolated, " \\~ Extrapolated from the time of the leading rows.");
  explain(&Measurement::throttled, " † Throttled.");
  explain(&Measurement::noisy, " ‡ Noisy.");
  return text + '\n';
}

std::string failures_table(const std::vector<Incident>& failures) {
  std::string table = markdown_heading({"failed", "reason"}, "ll");
  for (const auto& [name, reason] : failures) {
    table += markdown_row({markdown_code(name), markdown_code(first_line(reason))});
  }
  return table;
}

std::string heading_of(const Report& report) {
  std::string heading = "## " + time_of(report);
  for (const std::string& name :
       {suite_of(report), host_of(report), report.device ? report.device->uuid : ""}) {
    if (!name.empty()) heading += ", " + markdown_code(name);
  }
  return heading + '\n';
}

std::string plain_document(const Report& report) {
  std::string text =
      fmt::format("{} timed, {} failed, {} skipped.\n", count_of(report.benchmarks.size(), "benchmark"),
                  report.failed.size(), report.skipped.size());
  if (!report.failed.empty()) text += '\n' + failures_table(report.failed);
  if (!report.benchmarks.empty()) text += '\n' + markdown_heading({"benchmark", "time"}, "lr");
  for (const Measurement& m : report.benchmarks)
    text += markdown_row({markdown_code(m.name), format_time(m.real_time)});
  return text;
}

std::string document(const Report& report) {
  Cases cases;
  for (const Measurement& measurement : report.benchmarks) cases.push_back(&measurement);

  std::vector<std::string> blocks{description(report)};
  if (const std::optional<std::string> line = summary_of(report))
    blocks.push_back("The whole run: " + markdown_code(*line) + '\n');
  if (const Standing standing = standing_of(report); !standing.failures.empty())
    blocks.push_back(failures_table(standing.failures));
  for (const Cases& primitive : group_by(cases, &Measurement::primitive))
    blocks.push_back(primitive_table(primitive));
  if (!cases.empty()) blocks.push_back(legend(cases));
  return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace

std::string export_markdown(std::span<const Report> reports) {
  std::vector<std::string> blocks;
  for (const Report& report : reports) {
    if (reports.size() > 1) blocks.push_back(heading_of(report));
    blocks.push_back(report.is_plain() ? plain_document(report) : document(report));
  }
  return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace rowbench::suite
