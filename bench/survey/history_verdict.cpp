// What a traced history amounts to.
#include <fmt/format.h>

#include <algorithm>

#include "bench/survey/history.hpp"
#include "bench/survey/origin.hpp"

namespace rowbench::suite::survey {
namespace {

std::vector<std::string> changes_between(const Report& earlier, const Report& later) {
  std::map<std::string, std::pair<std::string, std::string>> values;
  for (const Fact& fact : facts_of(earlier)) values[fact.name].first = fact.value;
  for (const Fact& fact : facts_of(later)) values[fact.name].second = fact.value;
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  std::vector<std::string> changes;
  for (const auto& [name, value] : values) {
    if (value.first == value.second) continue;
    changes.push_back(fmt::format("{} from {} to {}", name, shown(value.first), shown(value.second)));
  }
  return changes;
}

}  // namespace

std::vector<Change> Trend::lasting_changes() const {
  std::multimap<std::size_t, Change> by_place;
  for (const Step& step : steps) by_place.emplace(step.at, step);
  for (const Drift& drift : drifts) by_place.emplace(drift.last, drift);
  std::vector<Change> changes;
  for (const auto& [place, change] : by_place) changes.push_back(change);
  return changes;
}

double Trend::share_of_best() const {
  double share = 1;
  for (const Change& change : lasting_changes()) share = std::min(1.0, share * change.ratio());
  return share;
}

double Trend::net_ratio() const {
  double ratio = 1;
  for (const Change& change : lasting_changes()) ratio *= change.ratio();
  return ratio;
}

std::vector<const Trend*> History::trends() const {
  std::vector<const Trend*> all;
  for (const std::vector<Trend>* kind : {&ceilings, &cases}) {
    for (const Trend& trend : *kind) all.push_back(&trend);
  }
  return all;
}

bool History::is_still_measured(const Trend& trend) const {
  const std::vector<const Report*>& runs = moments[trend.moments.back()].runs;
  return std::ranges::find_first_of(runs, latest_runs) != runs.end();
}

std::vector<Event> History::events() const {
  // By the first moment known to be on the new level, and the last known to be on the old.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Event::Shift>, std::greater<>> shifts_within;
  for (const Trend* trend : trends()) {
    for (const Step& step : trend->steps)
      shifts_within[{trend->moments[step.latest], trend->moments[step.earliest - 1]}].push_back(
          {trend, step});
  }
  std::vector<Event> found;
  for (auto& [range, shifts] : shifts_within) {
    const auto [after, before] = range;
    std::stable_sort(shifts.begin(), shifts.end(),
                     [](auto& a, auto& b) { return a.step.ratio() < b.step.ratio(); });
    const Report& later = *moments[after].runs.front();
    Event event{shifts.front().trend->moment_of(shifts.front().step), std::move(shifts),
                changes_between(*moments[before].runs.back(), later), before};
    for (std::size_t moment = before + 1; moment <= after; ++moment) {
      // Any commit between may be the cause, but a run of another suite was never meant to measure these
      // cases.
      if (options.by_commit || suite_of(*moments[moment].runs.front()) == suite_of(later))
        event.suspects.push_back(moment);
    }
    found.push_back(std::move(event));
  }
  return found;
}

History::Verdict History::verdict() const {
  const std::vector<const Trend*> all = trends();
  const auto any_trend = [&](const auto& test) { return std::any_of(all.begin(), all.end(), test); };
  const auto any_latest = [&](bool failed) {
    return std::any_of(troubles.begin(), troubles.end(),
                       [&](const Trouble& trouble) { return trouble.is_latest && trouble.failed == failed; });
  };
  // The margin keeps rounding from undoing a step of exactly the threshold.
  const double least = std::max(options.threshold_percent / 100 - 1e-9, 1e-9);

  if (any_latest(true)) return Verdict::failing;
  if (any_trend([&](auto* trend) { return 1 - trend->share_of_best() >= least; })) return Verdict::slower;
  if (any_latest(false) || unreadable > 0) return Verdict::incomplete;
  if (any_trend([](auto* trend) { return trend->drop.has_value(); })) return Verdict::suspect;
  const auto is_judged = [&](const Trend& trend) {
    return trend.rates.size() >= 2 * shortest_level && is_still_measured(trend);
  };
  if (std::none_of(cases.begin(), cases.end(), is_judged)) return Verdict::too_few_runs;
  if (any_trend([&](auto* trend) { return trend->net_ratio() - 1 >= least; })) return Verdict::faster;
  const bool has_moved = any_trend([](auto* trend) { return !trend->lasting_changes().empty(); });
  return has_moved ? Verdict::recovered : Verdict::steady;
}

}  // namespace rowbench::suite::survey
