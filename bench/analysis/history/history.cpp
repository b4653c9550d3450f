#include "bench/analysis/history/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::analysis {
namespace {

/// A suite that has not run for this long, while others have, was given up.
constexpr Instant longest_pause = 7 * seconds_in_a_day;

/// The latest report with a GPU, or else the latest with a model. Throws InputError if there are several
/// models.
const Report* subject_of(const std::vector<Report>& reports) {
  const bool has_gpu =
      std::any_of(reports.begin(), reports.end(), [](auto& r) { return r.device.has_value(); });
  const Report* subject = nullptr;
  for (const Report& report : reports) {
    if (is_of_unusable_gpu(report) || (has_gpu && !report.device)) continue;
    if (subject != nullptr && model_of(report) != model_of(*subject)) {
      throw InputError(fmt::format("a history is of one model, but these reports are of '{}' and '{}'",
                                   display_text(model_of(*subject)), display_text(model_of(report))));
    }
    subject = &report;
  }
  return subject != nullptr || reports.empty() ? subject : &reports.back();
}

std::vector<Moment> moments_of(const std::vector<Report>& reports, bool by_commit) {
  std::vector<Moment> moments;
  std::unordered_map<std::string, std::size_t> moment_of_commit;
  for (const Report& report : reports) {
    if (by_commit && report.is_plain() && commit_of(report).empty()) {
      throw InputError(fmt::format(
          "the run of {} names no commit; run it with --benchmark_context=commit=HASH", time_of(report)));
    }
    const std::size_t index =
        by_commit ? moment_of_commit.try_emplace(commit_of(report), moments.size()).first->second
                  : moments.size();
    if (index == moments.size()) moments.push_back({by_commit ? commit_of(report) : time_of(report)});
    moments[index].runs.push_back(&report);
  }
  return moments;
}

/// Gathers trends in the order in which their names first appear. Moments must come in order.
class Tracer {
 public:
  Timeline& trend(const std::string& name) {
    const auto [entry, is_new] = index_.try_emplace(name, trends_.size());
    if (is_new) trends_.emplace_back().name = name;
    return trends_[entry->second];
  }

  void add(const std::string& name, std::size_t moment, std::optional<double> rate) {
    if (!rate || *rate <= 0) return;
    Timeline& found = trend(name);
    found.moments.push_back(moment);
    found.rates.push_back(*rate);
  }

  std::vector<Timeline> finish() && {
    for (Timeline& each : trends_) merge_repeats(each);
    return std::move(trends_);
  }

 private:
  /// Leaves each moment once, with the median of its rates.
  static void merge_repeats(Timeline& trend) {
    std::vector<double> medians;
    for (std::size_t begin = 0, end = 0; begin < trend.rates.size(); begin = end) {
      while (end < trend.rates.size() && trend.moments[end] == trend.moments[begin]) ++end;
      medians.push_back(median({trend.rates.data() + begin, trend.rates.data() + end}));
    }
    trend.rates = std::move(medians);
    trend.moments.erase(std::unique(trend.moments.begin(), trend.moments.end()), trend.moments.end());
  }

  std::vector<Timeline> trends_;
  std::unordered_map<std::string, std::size_t> index_;
};

void add_timings(const Report& run, std::size_t moment, Tracer& ceilings, Tracer& cases) {
  ceilings.add("Copy ceiling", moment, run.ceilings.copy);
  ceilings.add("Read ceiling", moment, run.ceilings.read);
  if (!run.device) ceilings.add("CPU copy ceiling", moment, run.ceilings.cpu_copy);
  const bool is_timed = run.is_plain();
  for (const Measurement& m : run.benchmarks) {
    Timeline& trend = cases.trend(m.name);
    trend.impl = m.impl;
    trend.extrapolated |= m.extrapolated;
    trend.is_timed = is_timed;
    trend.counts = is_gated_by_default(run.role_of(m.impl), !run.used_gpu());
    cases.add(m.name, moment, is_timed ? 1 / m.real_time : m.bytes_per_second);
  }
}

/// The runs of one suite so far.
struct Past {
  const Report* latest = nullptr;
  bool ran_gpu_code = false;
  std::set<std::string> measured;
  std::size_t most_cases = 0;

  /// What a run without a fault lacks of those before it. Empty if nothing.
  std::string gaps_of(const Report& run) const {
    if (ran_gpu_code && run.verdict == "cpu_only") return "no GPU code ran";
    for (const auto& [name, reason] : run.skipped) {
      if (!measured.contains(name)) continue;
      return fmt::format("it skipped {}, such as {}: {}", count_of(run.skipped.size(), "case"), name,
                         first_line(reason));
    }
    const std::size_t expected = std::max(most_cases, run.benchmarks.size() + run.skipped.size());
    if (2 * run.benchmarks.size() >= expected) return "";
    return fmt::format("it measured only {} of {}", run.benchmarks.size(), count_of(expected, "case"));
  }

  void add(const Report& run) {
    latest = &run;
    ran_gpu_code |= run.verdict == "pass";
    most_cases = std::max(most_cases, run.benchmarks.size());
    for (const Measurement& m : run.benchmarks) measured.insert(m.name);
  }
};

void find_troubles(const std::vector<Report>& reports, History& history) {
  std::map<std::string, Past> suites;
  for (const Report& run : reports) {
    Past& past = suites[suite_of(run)];
    const Standing standing = standing_of(run);
    const std::string detail = standing.is_fault() ? standing.reason : past.gaps_of(run);
    if (!detail.empty())
      history.troubles.push_back({&run, detail, standing.state <= Standing::State::slow, false});
    past.add(run);
  }
  std::reverse(history.troubles.begin(), history.troubles.end());
  for (const Report& run : reports) {
    if (suites[suite_of(run)].latest != &run) continue;
    if (instant_of(run).value_or(0) + longest_pause < instant_of(reports.back())) continue;
    history.latest_runs.push_back(&run);
    for (Trouble& trouble : history.troubles) trouble.is_latest |= trouble.run == &run;
  }
}

void find_all_changes(History& history) {
  const bool has_only_rivals =
      std::ranges::none_of(history.cases, [](auto& t) { return t.counts && !t.rates.empty(); });
  for (Timeline& trend : history.cases) trend.counts |= has_only_rivals;
  Noise pooled;
  for (const Timeline* trend : history.trends_that_count()) pooled += noise_of(trend->rates);
  for (std::vector<Timeline>* kind : {&history.ceilings, &history.cases}) {
    for (Timeline& trend : *kind) {
      static_cast<Changes&>(trend) = find_changes(trend.rates, history.options.threshold_percent, pooled);
      // A case that is no longer measured would keep its last drop for ever.
      if (trend.drop && !history.is_still_measured(trend)) trend.drop.reset();
    }
  }
}

}  // namespace

bool is_of_one_device(const std::vector<Report>& reports) {
  std::set<std::string> gpus, hosts_of_gpus, others;
  std::size_t with_gpu = 0;
  for (const Report& report : reports) {
    if (!report.device) continue;
    gpus.insert(device_of(report));
    hosts_of_gpus.insert(host_of(report));
    ++with_gpu;
  }
  for (const Report& report : reports) {
    if (report.device || report.is_plain()) continue;
    if (is_of_unusable_gpu(report) || !hosts_of_gpus.contains(host_of(report)))
      others.insert(device_of(report));
  }
  // A container has a new host name each time, so a GPU's many runs outweigh a few from elsewhere.
  return gpus.empty() ? others.size() <= 1 : gpus.size() == 1 && others.size() < with_gpu;
}

History trace_history(const Collection& collection, const HistoryOptions& options) {
  History history{.options = options,
                  .moments = moments_of(collection.reports, options.by_commit),
                  .subject = subject_of(collection.reports),
                  .unreadable = collection.left_out.size()};
  Tracer ceilings, cases;
  for (std::size_t moment = 0; moment < history.moments.size(); ++moment) {
    for (const Report* run : history.moments[moment].runs) {
      // A run without the history's GPU may be from any machine.
      if (run->device || !history.subject->device) add_timings(*run, moment, ceilings, cases);
      for (const Incident& failure : run->failed) cases.trend(failure.name).failures.push_back(moment);
    }
  }
  history.ceilings = std::move(ceilings).finish();
  history.cases = std::move(cases).finish();
  find_troubles(collection.reports, history);
  find_all_changes(history);
  return history;
}

}  // namespace rowbench::suite::analysis
