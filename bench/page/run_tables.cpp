#include "bench/page/run_tables.hpp"

#include <algorithm>

#include "bench/page/parts.hpp"
#include "bench/page/table.hpp"
#include "bench/timing/statistics.hpp"

namespace rowbench::suite::page {
namespace {

/// For each workload, the best rate of a peer. On long rows that is often the loop, which counts as one.
std::map<std::string, double> best_peers(const Report& report) {
  std::map<std::string, double> best;
  for (const Measurement& m : report.benchmarks) {
    const std::string role = role_of(m.impl, report);
    if ((role != "peer" && role != "looped") || m.bytes_per_second <= 0) continue;
    best[m.workload()] = std::max(best[m.workload()], m.bytes_per_second);
  }
  return best;
}

Cell median_and_range(const std::vector<double>& values, int decimals, std::string_view unit) {
  if (values.empty()) return {};
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return {html(R"(<b>{1:.{0}f}{2}</b> <small>{3:.{0}f}–{4:.{0}f}</small>)", decimals, median(values), unit,
               *least, *most)};
}

std::vector<Cell> row_of(const Incident& incident, const Html& mark, const Palette& palette) {
  const std::size_t slash = incident.name.rfind('/');
  std::vector<Cell> row(9);
  row[0] = {text(incident.name.substr(0, slash))};
  if (slash != std::string::npos) row[1] = {palette.label(incident.name.substr(slash + 1))};
  row.back() = {html(R"(<span title="{}">{}</span>)", incident.reason, mark)};
  return row;
}

/// "1.27×", or "1/36.4" where that would be mostly zeros.
Cell lead_cell(double ratio, const char* about) {
  const bool is_tiny = ratio > 0 && ratio < 0.1;
  return {
      is_tiny ? html("{}1/{}", about, format_figure(1 / ratio)) : html("{}{}×", about, format_figure(ratio)),
      ratio};
}

Html marks_of(const Measurement& m) {
  Html marks;
  if (m.extrapolated) marks += badge(Tone::neutral, "extrapolated");
  if (m.throttled) marks += badge(Tone::warning, "throttled");
  if (m.noisy) marks += badge(Tone::warning, "noisy");
  return marks;
}

}  // namespace

Html scorecard(const Report& report, const std::vector<Sweeps>& primitives) {
  const std::map<std::string, double> peers = best_peers(report);
  Table table({"Primitive", "Of the ceiling", peers.empty() ? "" : "Over the best peer"}, "lrr");
  for (const Sweeps& sweeps : primitives) {
    const Sweep stops = sweeps.at_full_size();
    const std::string impl = implementations_in(stops, report).front();
    std::vector<double> percents, leads;
    for (const Stop& stop : stops) {
      const Measurement* m = stop.find(impl);
      if (m == nullptr) continue;
      percents.push_back(m->percent_of_ceiling);
      const auto peer = peers.find(m->workload());
      if (peer != peers.end()) leads.push_back(m->bytes_per_second / peer->second);
    }
    table.add({{html("{} <small>{}</small>", sweeps.primitive, impl)},
               median_and_range(percents, 0, "%"),
               median_and_range(leads, 2, "×")});
  }
  return table.plain();
}

Html case_table(const Report& report, const Palette& palette) {
  const std::map<std::string, double> peers = best_peers(report);
  const auto shown = [has_enqueue = report.has_enqueue_times()](auto columns) {
    constexpr int enqueue_column = 3;
    if (!has_enqueue) columns.erase(columns.begin() + enqueue_column);
    return columns;
  };
  Table table(shown(std::vector<std::string>{"Workload", "Implementation", "Time", "Enqueue", "GB/s",
                                             "% of its ceiling", "Over the best peer", "Spread", "Marks"}),
              shown(std::string("llrrrrrrl")));
  for (const Incident& failure : report.failed)
    table.add(shown(row_of(failure, badge(Tone::bad, "failed"), palette)));
  for (const Measurement& m : report.benchmarks) {
    const char* about = m.extrapolated ? "~" : "";
    const auto figure_cell = [&](double value) {
      return Cell{html("{}{}", about, format_figure(value)), value};
    };
    const auto time_cell = [&](double time) { return Cell{html("{}{}", about, format_time(time)), time}; };
    const auto peer = peers.find(m.workload());
    table.add(shown(
        std::vector<Cell>{{text(m.workload())},
                          {palette.label(m.impl)},
                          time_cell(m.real_time),
                          m.enqueue_ns ? time_cell(*m.enqueue_ns) : Cell{},
                          figure_cell(m.bytes_per_second / 1e9),
                          figure_cell(m.percent_of_ceiling),
                          peer == peers.end() ? Cell{} : lead_cell(m.bytes_per_second / peer->second, about),
                          {html("{:.1f}%", 100 * m.spread), m.spread},
                          {marks_of(m)}}));
  }
  for (const Incident& skip : report.skipped)
    table.add(shown(row_of(skip, badge(Tone::neutral, "skipped"), palette)));
  return table.sortable();
}

}  // namespace rowbench::suite::page
