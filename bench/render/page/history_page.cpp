#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/render/page/pages.hpp"
#include "bench/render/page/parts.hpp"
#include "bench/render/page/table.hpp"
#include "bench/render/page/trend_charts.hpp"
#include "bench/util/statistics.hpp"

namespace rowbench::suite::page {
namespace {

using analysis::History;
using analysis::StepGroup;
using analysis::Timeline;

Palette palette_of(const History& history) {
  std::set<std::string> names;
  for (const Timeline& trend : history.cases) {
    if (!trend.impl.empty()) names.insert(trend.impl);
  }
  return Palette({names.begin(), names.end()});
}

Cell level_cell(const Timeline& trend, double rate) {
  return trend.is_timed ? Cell{text(trend.format(rate)), trend.figure(rate)} : rate_cell(rate);
}

Html change_badge(const Timeline& trend, const analysis::Change& change) {
  return badge(change.ratio() < 1 ? Tone::bad : Tone::good, trend.format(change));
}

std::vector<Cell> change_row(const Timeline& trend, const analysis::Change& change) {
  return {{text(trend.name)},
          {change_badge(trend, change)},
          level_cell(trend, change.before),
          level_cell(trend, change.after)};
}

class HistoryPage {
 public:
  explicit HistoryPage(const History& history)
      : history_(history), latest_(*history.subject), palette_(palette_of(history)) {}

  std::string write(const Omissions& left_out) const {
    return document(headline(), left_out, trouble_notice() + grid(ceiling_cards()),
                    {{"Steps", step_cards()},
                     {"Drifts and drops", drift_card() + drop_card()},
                     {"Largest changes", grid(largest_change_cards())},
                     {"All cases", case_table()},
                     {"Latest run", figure("Device and software", time_of(latest_) + " UTC",
                                           fact_list(facts_of(latest_)))}});
  }

 private:
  Headline headline() const {
    using State = History::State;
    const State verdict = history_.verdict();
    const Tone tone = verdict == State::failing        ? Tone::bad
                      : verdict < State::too_few_runs  ? Tone::warning
                      : verdict == State::too_few_runs ? Tone::neutral
                                                       : Tone::good;
    return {tone, word_for(verdict), "History of " + model_of(latest_),
            fmt::format("{}. From {} to {}.", summarise(history_), history_.moments.front().name,
                        history_.moments.back().name)};
  }

  Html trouble_notice() const {
    std::vector<Html> entries;
    Tone tone = Tone::warning;
    for (const analysis::Trouble& trouble : history_.troubles) {
      const Report& run = *trouble.run;
      if (trouble.failed) tone = Tone::bad;
      entries.push_back(
          entry(html("{}{}{}", badge(trouble.failed ? Tone::bad : Tone::warning, trouble.word()),
                     time_of(run), history_.options.by_commit ? ", " + commit_of(run) : ""),
                trouble.detail));
    }
    return notice(tone, count_of(entries.size(), "run") + " failed or incomplete", entries);
  }

  Html trend_card(const Timeline& trend) const {
    return figure(trend.name,
                  fmt::format("{} at first, {} at the latest.", trend.format(trend.rates.front()),
                              trend.format(trend.rates.back())),
                  trend_chart(history_, trend, palette_[trend.impl]));
  }

  Html ceiling_cards() const {
    Html cards;
    for (const Timeline& ceiling : history_.ceilings) cards += trend_card(ceiling);
    return cards;
  }

  std::string unit() const { return latest_.is_plain() ? "time" : "GB/s"; }

  /// For rows of `change_row`, to which any columns of `more` are added.
  Table change_table(const std::vector<std::string>& more = {}) const {
    std::vector<std::string> headings{"Case", "Change", "Before, " + unit(), "After, " + unit()};
    headings.insert(headings.end(), more.begin(), more.end());
    return {headings, "lrrr" + std::string(more.size(), 'l')};
  }

  Html step_cards() const {
    Html cards;
    for (const StepGroup& event : history_.events()) {
      Table table = change_table();
      for (const auto& [trend, step] : event.shifts) table.add(change_row(*trend, step));
      cards +=
          figure(fmt::format("{} at {}", count_of(event.shifts.size(), "step"), place_of(event, history_)),
                 event.changes.empty() ? "The reports record no change of device, software or label here."
                                       : fmt::format("Changed here: {}.", fmt::join(event.changes, "; ")),
                 table.listing());
    }
    return cards;
  }

  Html drift_card() const {
    Table table = change_table({"From", "To"});
    for (const Timeline* trend : history_.trends()) {
      for (const analysis::Drift& drift : trend->drifts) {
        std::vector<Cell> row = change_row(*trend, drift);
        for (const std::size_t end : {drift.first, drift.last})
          row.push_back({text(history_.moments[trend->moments[end]].name)});
        table.add(row);
      }
    }
    return figure("Drifts", "Gradual changes, for which no single run is to blame.", table.listing());
  }

  Html drop_card() const {
    Table table = change_table();
    for (const Timeline* trend : history_.trends()) {
      if (trend->drop) table.add(change_row(*trend, *trend->drop));
    }
    return figure("Drops in the latest run", "Each is an outlier, or the first run of a step.",
                  table.listing());
  }

  Html largest_change_cards() const {
    constexpr std::size_t most_cards = 8;
    std::multimap<double, const Timeline*, std::greater<>> by_height;
    for (const Timeline& trend : history_.cases) {
      double height = 0;
      std::vector<analysis::Change> changes = trend.lasting_changes();
      if (trend.drop) changes.push_back(*trend.drop);
      for (const analysis::Change& change : changes)
        height = std::max(height, std::abs(std::log(change.ratio())));
      if (height > 0) by_height.emplace(height, &trend);
    }
    Html cards;
    std::size_t drawn = 0;
    for (const auto& [height, trend] : by_height) {
      if (drawn++ < most_cards) cards += trend_card(*trend);
    }
    return cards;
  }

  Html case_table() const {
    Table table(
        {"Case", "Trend (click for its chart)", "Median " + unit(), "Latest " + unit(), "Changes", "Marks"},
        "llrrrl");
    for (const Timeline& trend : history_.cases) {
      Html steps, marks;
      for (const analysis::Change& change : trend.lasting_changes()) steps += change_badge(trend, change);
      if (!trend.drifts.empty()) marks += badge(Tone::warning, "drift");
      if (trend.drop) marks += badge(Tone::warning, "latest " + trend.format(*trend.drop));
      if (!trend.failures.empty())
        marks += badge(Tone::bad, "failed in " + count_of(trend.failures.size(), "run"));
      if (trend.extrapolated) marks += badge(Tone::neutral, "extrapolated");
      if (trend.rates.empty()) {
        table.add({{text(trend.name)}, {}, {}, {}, {}, {marks}});
        continue;
      }
      const Style style = palette_[trend.impl];
      table.add({{text(trend.name)},
                 {html("<details><summary>{}</summary>{}</details>", sparkline(history_, trend, style),
                       trend_chart(history_, trend, style)),
                  trend.rates.back() / trend.rates.front()},
                 level_cell(trend, median(trend.rates)),
                 level_cell(trend, trend.rates.back()),
                 {steps, trend.net_ratio()},
                 {marks}});
    }
    return table.sortable();
  }

  const History& history_;
  const Report& latest_;
  Palette palette_;
};

}  // namespace

std::string history_page(const History& history, const Omissions& left_out) {
  return HistoryPage(history).write(left_out);
}

}  // namespace rowbench::suite::page
