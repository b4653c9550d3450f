// Where a report comes from: which machine, device and software.
#pragma once

#include "bench/report/report.hpp"
#include "bench/util/dates.hpp"

namespace rowbench::suite {

/// The label in which `run --device` stores a GPU's number.
inline constexpr const char* gpu_label = "gpu";

/// The suite with any selection from it, or the name of the program that wrote a plain file. A run replaces
/// only one for which this is the same.
std::string suite_of(const Report& report);

/// The label `node`, which is a scheduler's name for the host, or else the host's own name.
std::string host_of(const Report& report);
/// The label `commit`, which is that of the user's code base, or else rowbench's own.
std::string commit_of(const Report& report);
inline std::optional<Instant> instant_of(const Report& report) { return parse_date(report.context.date); }
/// "2026-03-01 14:05", in UTC; or "undated".
std::string time_of(const Report& report);

/// The label `gpu`, or nothing.
std::string number_of(const Report& report);
/// What reports of one device share: the GPU's UUID, or without one the host and any GPU number.
std::string device_of(const Report& report);
/// What reports that ought to be equally fast share.
std::string model_of(const Report& report);

/// Whether the report only records that a GPU could not be opened, or that `qualify` has not opened it.
bool is_of_unusable_gpu(const Report& report);
inline bool is_of_gpu(const Report& report) { return report.device || is_of_unusable_gpu(report); }

struct Fact {
  std::string name, value;
  bool is_bad = false;
  bool operator==(const Fact&) const = default;
};

/// The device, the software and the labels: all that could explain a difference between two runs.
std::vector<Fact> facts_of(const Report& report);

/// With all the values that it has among some runs, or "none".
struct ChangedFact {
  std::string name, before, after;
};

/// Those of the facts, and the GPU's model, in which two sets of runs differ.
std::vector<ChangedFact> changed_facts(const std::vector<const Report*>& before,
                                       const std::vector<const Report*>& after);

}  // namespace rowbench::suite
