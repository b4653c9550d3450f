// What a traced history amounts to.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "bench/analysis/history/history.hpp"
#include "bench/report/origin.hpp"

namespace rowbench::suite::analysis {

std::vector<Change> Timeline::lasting_changes() const {
  std::multimap<std::size_t, Change> by_place;
  for (const Step& step : steps) by_place.emplace(step.at, step);
  for (const Drift& drift : drifts) by_place.emplace(drift.last, drift);
  std::vector<Change> changes;
  for (const auto& [place, change] : by_place) changes.push_back(change);
  return changes;
}

double Timeline::share_of_best() const {
  double share = 1;
  for (const Change& change : lasting_changes()) share = std::min(1.0, share * change.ratio());
  return share;
}

double Timeline::net_ratio() const {
  double ratio = 1;
  for (const Change& change : lasting_changes()) ratio *= change.ratio();
  return ratio;
}

std::vector<const Timeline*> History::trends() const {
  std::vector<const Timeline*> all;
  for (const std::vector<Timeline>* kind : {&ceilings, &cases}) {
    for (const Timeline& trend : *kind) all.push_back(&trend);
  }
  return all;
}

std::vector<const Timeline*> History::trends_that_count() const {
  std::vector<const Timeline*> all = trends();
  std::erase_if(all, [](const Timeline* trend) { return !trend->counts; });
  return all;
}

bool History::is_still_measured(const Timeline& trend) const {
  const std::vector<const Report*>& runs = moments[trend.moments.back()].runs;
  return std::ranges::find_first_of(runs, latest_runs) != runs.end();
}

std::vector<StepGroup> History::events() const {
  // The first moment known to be on the new level, and the last known to be on the old.
  using Range = std::pair<std::size_t, std::size_t>;
  std::multimap<Range, StepGroup::Shift> earliest_first;
  for (const Timeline* trend : trends()) {
    for (const Step& step : trend->steps)
      earliest_first.insert(
          {{trend->moments[step.latest], trend->moments[step.earliest - 1]}, {trend, step}});
  }
  // Steps that can have one cause are taken to have it, within the range that they share.
  std::deque<std::pair<Range, std::vector<StepGroup::Shift>>> shifts_within;
  for (const auto& [range, shift] : earliest_first) {
    if (shifts_within.empty() || range.second >= shifts_within.front().first.first)
      shifts_within.push_front({range, {}});
    auto& [shared, shifts] = shifts_within.front();
    shared.second = std::max(shared.second, range.second);
    shifts.push_back(shift);
  }
  std::vector<StepGroup> found;
  for (auto& [range, shifts] : shifts_within) {
    const auto [after, before] = range;
    std::stable_sort(shifts.begin(), shifts.end(),
                     [](auto& a, auto& b) { return a.step.ratio() < b.step.ratio(); });
    const Report& later = *moments[after].runs.front();
    StepGroup event{std::move(shifts), {}, before};
    for (const ChangedFact& fact : changed_facts({moments[before].runs.back()}, {&later}))
      event.changes.push_back(fmt::format("{} from {} to {}", fact.name, fact.before, fact.after));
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

History::State History::verdict() const {
  const std::vector<const Timeline*> all = trends_that_count();
  const auto any_trend = [&](const auto& test) { return std::any_of(all.begin(), all.end(), test); };
  const auto any_latest = [&](bool failed) {
    return std::any_of(troubles.begin(), troubles.end(),
                       [&](const Trouble& trouble) { return trouble.is_latest && trouble.failed == failed; });
  };
  // The margin keeps rounding from undoing a step of exactly the threshold.
  const double least = std::max(options.threshold_percent / 100 - 1e-9, 1e-9);

  if (any_latest(true)) return State::failing;
  if (any_trend([&](auto* trend) { return 1 - trend->share_of_best() >= least; })) return State::slower;
  if (any_latest(false) || unreadable > 0) return State::incomplete;
  if (any_trend([](auto* trend) { return trend->drop.has_value(); })) return State::suspect;
  const auto is_judged = [&](const Timeline& trend) {
    return trend.counts && trend.rates.size() >= 2 * shortest_level && is_still_measured(trend);
  };
  if (std::none_of(cases.begin(), cases.end(), is_judged)) return State::too_few_runs;
  if (any_trend([&](auto* trend) { return trend->net_ratio() - 1 >= least; })) return State::faster;
  const bool has_moved = any_trend([](auto* trend) { return !trend->lasting_changes().empty(); });
  return has_moved ? State::recovered : State::steady;
}

}  // namespace rowbench::suite::analysis
