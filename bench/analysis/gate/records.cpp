#include "bench/analysis/gate/records.hpp"

#include <algorithm>
#include <cmath>

#include "bench/analysis/gate/namesakes.hpp"
#include "bench/report/standing.hpp"

namespace rowbench::suite::gate {
namespace {

/// Of the median of normal samples, as a fraction of it.
double sampling_error(const Measurement& m) {
  constexpr double deviations_between_quartiles = 1.349, median_over_mean_error = 1.253;
  return m.standard_error.value_or(median_over_mean_error * m.spread / deviations_between_quartiles /
                                   std::sqrt(m.samples_ns.size()));
}

}  // namespace

std::map<std::string, Record> records_of(const Side& base, const Side& candidate, const Policy& policy) {
  std::map<std::string, Record> records;
  std::set<std::string> whole_run_failures;
  const ProgramTags tags(base, candidate);
  const auto gather = [&](const Side& side, CaseRuns Record::*runs) {
    for (std::size_t index = 0; index < side.size(); ++index) {
      const Report& run = side[index];
      const auto on = [&](const std::string& name) -> CaseRuns& {
        return records[tags.tagged(name, run)].*runs;
      };
      for (const Measurement& reading : run.benchmarks) {
        // A case that moves no bytes has no share of the ceiling to compare.
        if (figure_of(reading, policy) <= 0) continue;
        on(reading.name).readings[index] = &reading;
        on(reading.name).role = run.role_of(reading.impl);
      }
      for (const Incident& skip : run.skipped) {
        on(skip.name).skip = &skip;
        ++on(skip.name).skips;
      }
      for (const Incident& failure : standing_of(run).failures) {
        if (run.is_plain() && run.failed.empty()) continue;
        on(failure.name).failures.insert(failure.reason);
        if (!run.is_plain() && failure.name.find('/') == std::string::npos)
          whole_run_failures.insert(tags.tagged(failure.name, run));
      }
    }
  };
  gather(base, &Record::base);
  gather(candidate, &Record::candidate);

  std::vector<std::string> names;
  for (const auto& entry : records) {
    if (!whole_run_failures.contains(entry.first))
      names.insert(names.end(), {entry.first, benchmark_name(entry.first)});
  }
  const auto is_chosen = policy.subset.among(names);
  std::erase_if(records, [&](const auto& entry) {
    const std::string& name = entry.first;
    return !whole_run_failures.contains(name) && !is_chosen(name) && !is_chosen(benchmark_name(name));
  });
  return records;
}

Evidence evidence_of(const Record& record, const Policy& policy) {
  Evidence evidence;
  double sum_of_variances = 0;
  const auto take = [&](const CaseRuns& own, const CaseRuns& other, const auto& use) {
    for (const auto& [run, reading] : own.readings) {
      if (policy.most_pairs && !other.readings.contains(run)) continue;
      use(*reading, (policy.across_devices ? -1 : 1) * std::log(figure_of(*reading, policy)));
    }
  };
  take(record.base, record.candidate, [&](const Measurement& reading, double log_cost) {
    evidence.base.push_back(log_cost);
    sum_of_variances += std::pow(sampling_error(reading), 2);
  });
  take(record.candidate, record.base, [&](const Measurement& reading, double log_cost) {
    evidence.candidate.push_back(log_cost);
    evidence.candidate_scatter.push_back({reading.samples_ns, sampling_error(reading)});
  });
  evidence.is_paired = policy.most_pairs && evidence.base.size() >= fewest_pairs;
  evidence.sampling_error =
      std::sqrt(sum_of_variances / std::max(1.0, static_cast<double>(evidence.base.size())));
  return evidence;
}

double figure_of(const Measurement& reading, const Policy& policy) {
  return policy.across_devices ? reading.percent_of_ceiling : reading.real_time;
}

}  // namespace rowbench::suite::gate
