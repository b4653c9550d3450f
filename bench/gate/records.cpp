#include "bench/gate/records.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/gate/namesakes.hpp"

namespace rowbench::suite::gate {

std::map<std::string, Record> records_of(const Side& base, const Side& candidate, const Policy& policy) {
  std::map<std::string, Record> records;
  std::set<std::string> whole_run_failures;
  const ProgramTags tags(base, candidate);
  const auto hear = [&](const Side& side, Testimony Record::*testimony) {
    for (std::size_t index = 0; index < side.size(); ++index) {
      const Run& run = side[index];
      const auto on = [&](const std::string& name) -> Testimony& {
        return records[tags.tagged(name, run)].*testimony;
      };
      for (const Reading& reading : run.readings) {
        // A case that moves no bytes has no share of the ceiling to compare.
        if (figure_of(reading, policy) > 0) on(reading.name).readings[index] = &reading;
      }
      for (const Incident& skip : run.skipped) {
        on(skip.name).skip = &skip;
        ++on(skip.name).skips;
      }
      for (const Incident& failure : run.failed) {
        on(failure.name).failure = &failure;
        if (!run.plain && failure.name.find('/') == std::string::npos)
          whole_run_failures.insert(tags.tagged(failure.name, run));
      }
    }
  };
  hear(base, &Record::base);
  hear(candidate, &Record::candidate);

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
  const auto take = [&](const Testimony& own, const Testimony& other, const auto& use) {
    for (const auto& [run, reading] : own.readings) {
      if (policy.most_pairs && !other.readings.contains(run)) continue;
      use(*reading, (policy.across_devices ? -1 : 1) * std::log(figure_of(*reading, policy)));
    }
  };
  take(record.base, record.candidate, [&](const Reading& reading, double log_cost) {
    evidence.base.push_back(log_cost);
    sum_of_variances += reading.sampling_error * reading.sampling_error;
  });
  take(record.candidate, record.base, [&](const Reading& reading, double log_cost) {
    evidence.candidate.push_back(log_cost);
    evidence.candidate_scatter.push_back({reading.samples, reading.sampling_error});
  });
  evidence.sampling_error =
      std::sqrt(sum_of_variances / std::max(1.0, static_cast<double>(evidence.base.size())));
  return evidence;
}

double figure_of(const Reading& reading, const Policy& policy) {
  return policy.across_devices ? reading.percent_of_ceiling : reading.nanoseconds;
}

}  // namespace rowbench::suite::gate
