// One device over time.
#pragma once

#include "bench/analysis/collection.hpp"
#include "bench/analysis/history/changes.hpp"

namespace rowbench::suite::analysis {

struct HistoryOptions {
  bool by_commit = false;  ///< Makes one moment of all the runs of a commit.
  double threshold_percent = 5;
  std::optional<Instant> now;  ///< Without it the newest report is taken to be fresh.
};

/// One position on the time axis.
struct Moment {
  std::string name;  ///< Its time or its commit.
  std::vector<const Report*> runs;
};

/// A case or a ceiling at the moments that measured it.
struct Timeline : Changes {
  std::string name;
  std::string impl;  ///< Empty for a ceiling.
  std::vector<std::size_t> moments;
  std::vector<double> rates;          ///< In bytes per second, one for each of `moments`.
  std::vector<std::size_t> failures;  ///< The moments at which it failed.
  bool extrapolated = false;
  bool counts = true;  ///< For the verdict, as a case that the gate would gate does.
  /// A plain file gives no bytes. Its rates are calls per nanosecond, and are shown as times.
  bool is_timed = false;

  /// A rate as it is shown: in bytes per second, or in nanoseconds.
  double figure(double rate) const { return is_timed ? 1 / rate : rate; }
  /// "3011 GB/s", or "713 us"
  std::string format(double rate) const;
  /// "-12.0%", of the figure.
  std::string format(const Change& change) const;
  /// Its steps and drifts, in order.
  std::vector<Change> lasting_changes() const;
  /// Its present level over the best that it has held.
  double share_of_best() const;
  /// Its present level over its first.
  double net_ratio() const;
};

/// The steps that began within one range of moments.
struct StepGroup {
  struct Shift {
    const Timeline* trend;
    Step step;
  };

  std::vector<Shift> shifts;         ///< The worst first.
  std::vector<std::string> changes;  ///< What differs across the range: "Driver from 570 to 580".
  std::size_t last_before = 0;       ///< The last moment known to be on the old level.
  std::vector<std::size_t>
      suspects;  ///< Each that may be the first on the new level. The last is known to be on it.
};

/// A run that cannot be taken as a pass.
struct Trouble {
  const Report* run;
  std::string detail;
  bool failed;     ///< Otherwise it is incomplete.
  bool is_latest;  ///< No later run of its suite has replaced it.

  std::string word() const { return failed ? "FAILED" : "INCOMPLETE"; }
};

/// Refers to the collection that it was traced from.
struct History {
  /// The gravest first.
  enum class State { failing, slower, incomplete, suspect, too_few_runs, faster, recovered, steady };

  HistoryOptions options;
  std::vector<Moment> moments;
  std::vector<Timeline> ceilings, cases;
  std::vector<const Report*> latest_runs;  ///< One for each suite that still runs, oldest first.
  std::vector<Trouble> troubles;           ///< The latest first.
  const Report* subject = nullptr;         ///< The latest run of the device itself.
  std::size_t unreadable = 0;

  /// The ceilings, then the cases.
  std::vector<const Timeline*> trends() const;
  std::vector<const Timeline*> trends_that_count() const;
  /// Whether the last of its rates, which must exist, is from one of the `latest_runs`.
  bool is_still_measured(const Timeline& trend) const;
  /// The latest first.
  std::vector<StepGroup> events() const;
  State verdict() const;
  /// Whether a nightly job should fail. As in the gate, what is merely undecided does not fail it.
  bool needs_action() const { return verdict() <= State::incomplete; }
};

/// Whether the reports are of one device, but for some in which that device did not run.
bool is_of_one_device(const std::vector<Report>& reports);

/// Throws InputError if the reports are of several models.
History trace_history(const Collection& collection, const HistoryOptions& options);

/// "Too few runs"
std::string word_for(History::State verdict);
/// "2026-01-08 03:00", or "one of 3 runs, from 2026-01-06 03:00 to 2026-01-08 03:00"
std::string place_of(const StepGroup& event, const History& history);
/// "40 runs: 3 lasting steps, 2 slower and 1 faster", and after it whatever failed or was not checked.
std::string summarise(const History& history);
/// For the terminal: each troubled run, step, drift and drop, then the summary.
std::string describe(const History& history);

}  // namespace rowbench::suite::analysis
