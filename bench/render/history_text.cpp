#include <fmt/format.h>

#include <array>
#include <set>

#include "bench/analysis/history/history.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::analysis {
namespace {

using Rows = std::vector<std::vector<std::string>>;

const char* noun_of(const History& history) { return history.options.by_commit ? "commit" : "run"; }

/// "3 drifts, 2 slower and 1 faster"; empty if there is none.
template <class Kind>
std::string tally(const History& history, std::vector<Kind> Changes::*changes, std::string_view noun) {
  std::size_t slower = 0, faster = 0;
  for (const Timeline* trend : history.trends_that_count()) {
    for (const Change& change : trend->*changes) ++(change.ratio() < 1 ? slower : faster);
  }
  if (slower + faster == 0) return "";
  return fmt::format("{}, {} slower and {} faster", count_of(slower + faster, noun), slower, faster);
}

std::string steps_of(const History& history) {
  if (history.moments.size() < 2 * shortest_level)
    return fmt::format("it takes {} to tell a step from an outlier", 2 * shortest_level);
  const std::string steps = tally(history, &Timeline::steps, "lasting step");
  return steps.empty() ? fmt::format("no lasting step of {}% or more", history.options.threshold_percent)
                       : steps;
}

/// Whatever else the verdict rests on, or does not cover. Some are empty.
std::vector<std::string> reservations_of(const History& history) {
  std::vector<std::string> notes{tally(history, &Timeline::drifts, "drift")};
  const auto note = [&](std::size_t count, std::string_view noun, std::string_view what) {
    if (count > 0) notes.push_back(fmt::format("{} {}", count_of(count, noun), what));
  };
  std::size_t drops = 0, others = 0, failed = 0, incomplete = 0;
  for (const Timeline* trend : history.trends()) {
    drops += trend->counts && trend->drop ? 1 : 0;
    others += trend->counts ? 0 : trend->lasting_changes().size();
  }
  note(others, "change", "of peers and baselines, not counted");
  note(drops, "drop", "in the latest run, too recent to tell from an outlier");
  for (const Trouble& trouble : history.troubles) {
    if (!trouble.is_latest) {
      ++(trouble.failed ? failed : incomplete);
      continue;
    }
    const std::string suite = history.latest_runs.size() > 1 ? " of " + suite_of(*trouble.run) : "";
    notes.push_back(fmt::format("the latest run{} {}", suite, trouble.failed ? "failed" : "is incomplete"));
  }
  note(failed, "earlier run", "failed");
  note(incomplete, "earlier run", "incomplete");

  std::set<std::string> current;
  std::size_t skipped = 0, throttled = 0, lapsed = 0, young = 0, undated = 0, disturbed = 0;
  for (const Report* run : history.latest_runs) {
    skipped += run->skipped.size();
    for (const Measurement& m : run->benchmarks) current.insert(m.name), throttled += m.throttled ? 1 : 0;
    for (const Incident& failure : run->failed) current.insert(failure.name);
    for (const Incident& skip : run->skipped) current.insert(skip.name);
  }
  for (const Timeline& trend : history.cases) {
    if (trend.rates.empty()) continue;
    if (!current.contains(trend.name)) {
      ++lapsed;
    } else if (trend.rates.size() < 2 * shortest_level && history.moments.size() >= 2 * shortest_level) {
      ++young;
    }
  }
  for (const Moment& moment : history.moments) {
    for (const Report* run : moment.runs) {
      undated += instant_of(*run) ? 0 : 1;
      disturbed += shared_its_gpu(*run) ? 1 : 0;
    }
  }
  note(skipped, "case", "skipped in the latest run");
  note(throttled, "case", "throttled in the latest run");
  note(disturbed, "run", "with another process on the GPU");
  note(lapsed, "case", "no longer measured");
  note(young, "case", "measured too seldom to judge");
  note(undated, "run", "undated");
  note(history.unreadable, "file", "left out");
  if (!history.latest_runs.empty())
    notes.push_back(staleness_of(instant_of(*history.latest_runs.back()), history.options.now));
  return notes;
}

std::vector<std::string> row_of(const Timeline& trend, const Change& change) {
  return {"",   display_text(trend.name),  trend.format(change), trend.format(change.before),
          "->", trend.format(change.after)};
}

std::string section(std::string_view heading, const Rows& rows) {
  return rows.empty() ? "" : fmt::format("{}\n{}", heading, format_columns(rows, "llrrlrl"));
}

}  // namespace

std::string Timeline::format(double rate) const {
  return is_timed ? format_time(figure(rate)) : format_rate(rate);
}

std::string Timeline::format(const Change& change) const { return format_change(figure(change.ratio())); }

std::string word_for(History::State verdict) {
  constexpr std::array words{"Failing",      "Slower", "Incomplete", "Suspect",
                             "Too few runs", "Faster", "Recovered",  "Steady"};
  return words.at(static_cast<std::size_t>(verdict));
}

std::string place_of(const StepGroup& event, const History& history) {
  const std::string& last = history.moments[event.suspects.back()].name;
  if (event.suspects.size() == 1) return last;
  return fmt::format("one of {}, from {} to {}", count_of(event.suspects.size(), noun_of(history)),
                     history.moments[event.suspects.front()].name, last);
}

std::string summarise(const History& history) {
  std::string text =
      fmt::format("{}: {}", count_of(history.moments.size(), noun_of(history)), steps_of(history));
  for (const std::string& note : reservations_of(history)) {
    if (!note.empty()) text += "; " + note;
  }
  return text;
}

std::string describe(const History& history) {
  std::string text;
  for (const Trouble& trouble : history.troubles) {
    text +=
        fmt::format("{} at {}\n{}", trouble.word(), time_of(*trouble.run), indented_lines(trouble.detail));
  }
  for (const StepGroup& event : history.events()) {
    std::string heading = "STEP at " + display_text(place_of(event, history));
    for (const std::string& change : event.changes) heading += "\n  " + display_text(change);
    Rows rows;
    for (const auto& [trend, step] : event.shifts) rows.push_back(row_of(*trend, step));
    text += section(heading, rows);
  }
  Rows drifts, drops;
  for (const Timeline* trend : history.trends()) {
    const auto name_at = [&](std::size_t i) { return display_text(history.moments[trend->moments[i]].name); };
    for (const Drift& drift : trend->drifts) {
      drifts.push_back(row_of(*trend, drift));
      drifts.back().push_back(fmt::format("from {} to {}", name_at(drift.first), name_at(drift.last)));
    }
    if (trend->drop) drops.push_back(row_of(*trend, *trend->drop));
  }
  return text + section("DRIFT", drifts) + section("DROP in the latest run", drops) +
         display_text(summarise(history)) + '\n';
}

}  // namespace rowbench::suite::analysis
