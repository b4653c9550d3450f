#include "bench/render/page/run_tables.hpp"

#include <algorithm>

#include "bench/render/page/parts.hpp"
#include "bench/render/page/table.hpp"
#include "bench/report/findings.hpp"
#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

/// The fastest cases of one workload.
struct Contest {
  const Measurement* peer = nullptr;  ///< On long rows that is often the loop, which counts as one.
  const Measurement* own = nullptr;   ///< Of the implementations under test.

  bool beats(const Measurement& m) const {
    return peer != nullptr && peer->bytes_per_second > m.bytes_per_second;
  }
};

std::map<std::string, Contest> contests_of(const Report& report) {
  std::map<std::string, Contest> contests;
  for (const Measurement& m : report.benchmarks) {
    Contest& contest = contests[m.workload()];
    const std::string_view role = report.role_of(m.impl);
    const bool is_peer = role == "peer" || role == "looped";
    if (m.bytes_per_second <= 0 || (!is_peer && !report.is_under_test(m.impl))) continue;
    const Measurement*& best = is_peer ? contest.peer : contest.own;
    if (best == nullptr || m.bytes_per_second > best->bytes_per_second) best = &m;
  }
  return contests;
}

/// Marks both the winning peer's row and each row under test that it beats.
Html contest_mark(const Measurement& m, const Contest& contest, const Report& report) {
  const bool is_peer = &m == contest.peer;
  const Measurement* loser = is_peer ? contest.own : &m;
  if (loser == nullptr || loser->bytes_per_second <= 0 || !contest.beats(*loser) ||
      !report.is_under_test(loser->impl)) {
    return {};
  }
  const std::string lead =
      fmt::format("{}{}%", contest.peer->extrapolated ? "~" : "",
                  format_figure(100 * (contest.peer->bytes_per_second / loser->bytes_per_second - 1)));
  return badge(Tone::warning, fmt::format("{} wins by {}", contest.peer->impl, lead));
}

/// "inclusive_sum, f32: 12 shapes of 16.8M to 268M items"
std::string scope_of(const Sweeps& sweeps, const std::vector<double>& items) {
  const auto [least, most] = std::minmax_element(items.begin(), items.end());
  const std::string from = format_compact(*least), to = format_compact(*most);
  return fmt::format("{}, {}: {} of {} items", sweeps.variant, sweeps.type, count_of(items.size(), "shape"),
                     from == to ? to : from + " to " + to);
}

/// The table above it covers few of the workloads, and its medians hide a loss.
Html wins_of_peers(const std::map<std::string, Contest>& contests) {
  std::size_t held = 0, lost = 0;
  std::map<std::string, std::size_t> wins;
  for (const auto& [workload, contest] : contests) {
    if (contest.peer == nullptr || contest.own == nullptr) continue;
    ++held;
    if (contest.beats(*contest.own)) ++lost, ++wins[contest.peer->impl];
  }
  if (held == 0) return {};
  std::string winners;
  for (const auto& [impl, count] : wins)
    winners += fmt::format("{} {} {}", winners.empty() ? ':' : ',', impl, count);
  return html(
      R"(<p class="note">Over all variants, types and shapes, a peer is fastest on {} of {} with one{}.</p>)",
      lost, count_of(held, "workload"), winners);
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

Html badges_of(const Measurement& m) {
  Html marks;
  if (m.extrapolated) marks += badge(Tone::neutral, "extrapolated");
  for (const std::string& mark : marks_of(m))
    marks += badge(mark == "throttled" || mark == "noisy" ? Tone::warning : Tone::neutral, mark);
  return marks;
}

}  // namespace

Html scorecard(const Report& report, const std::vector<Sweeps>& primitives) {
  const std::map<std::string, Contest> contests = contests_of(report);
  const bool has_peers =
      std::any_of(contests.begin(), contests.end(), [](auto& entry) { return entry.second.peer != nullptr; });
  Table table({"Primitive", "Of the ceiling", has_peers ? "Over the best peer" : ""}, "lrr");
  for (const Sweeps& sweeps : primitives) {
    const Sweep stops = sweeps.at_full_size();
    const std::string impl = implementations_in(stops, report).front();
    std::vector<double> percents, leads, items;
    for (const Stop& stop : stops) {
      const Measurement* m = stop.find(impl);
      if (m == nullptr) continue;
      percents.push_back(m->percent_of_ceiling);
      items.push_back(m->items_per_second * m->real_time / 1e9);
      const Measurement* peer = contests.at(m->workload()).peer;
      if (peer != nullptr) leads.push_back(m->bytes_per_second / peer->bytes_per_second);
    }
    table.add({{html(R"({} <small>{}</small><small class="scope">{}</small>)", sweeps.primitive, impl,
                     scope_of(sweeps, items))},
               median_and_range(percents, 0, "%"),
               median_and_range(leads, 2, "×")});
  }
  return table.plain() + wins_of_peers(contests);
}

Html case_table(const Report& report, const Palette& palette) {
  const std::map<std::string, Contest> contests = contests_of(report);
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
    const Contest& contest = contests.at(m.workload());
    const Cell lead = contest.peer == nullptr ? Cell{}
                      : contest.peer == &m
                          ? Cell{text("best peer"), 1}
                          : lead_cell(m.bytes_per_second / contest.peer->bytes_per_second, about);
    table.add(shown(std::vector<Cell>{{text(m.workload())},
                                      {palette.label(m.impl)},
                                      time_cell(m.real_time),
                                      m.enqueue_ns ? time_cell(*m.enqueue_ns) : Cell{},
                                      figure_cell(m.bytes_per_second / 1e9),
                                      figure_cell(m.percent_of_ceiling),
                                      lead,
                                      {html("{:.1f}%", 100 * m.spread), m.spread},
                                      {contest_mark(m, contest, report) + badges_of(m)}}));
  }
  for (const Incident& skip : report.skipped)
    table.add(shown(row_of(skip, badge(Tone::neutral, "skipped"), palette)));
  return table.sortable();
}

}  // namespace rowbench::suite::page
