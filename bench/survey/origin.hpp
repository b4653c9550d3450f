// Where a report comes from: which machine, device and software.
#pragma once

#include "bench/report/report.hpp"
#include "bench/survey/dates.hpp"

namespace rowbench::suite::survey {

/// The label in which `run --device` stores a GPU's number.
inline constexpr const char* gpu_label = "gpu";

/// The suite of a report made from a plain file: that of another Google Benchmark program. Its cases have
/// only a name and a time.
inline constexpr const char* plain_suite = "plain Google Benchmark file";
inline bool is_plain(const Report& report) { return report.suite == plain_suite; }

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

/// What reports of one device share: the GPU's UUID, or without one the host and any GPU number.
std::string device_of(const Report& report);
/// What reports that ought to be equally fast share.
std::string model_of(const Report& report);

/// Whether the report only records that a GPU could not be opened, or that `qualify` has not opened it.
bool is_of_unusable_gpu(const Report& report);
inline bool is_of_gpu(const Report& report) { return report.device || is_of_unusable_gpu(report); }

/// Why the run cannot be taken as a pass, in a line. Empty if it can.
std::string fault_of(const Report& report);
/// Whether that fault is a failure, and not merely a run that stopped early or could not test.
inline bool has_failed(const Report& report) {
  if (report.health && report.health->verdict == "UNTESTED") return false;
  return !report.failed.empty() || (report.complete && report.verdict == "fail");
}

/// Whether the implementation is the library's or the user's, and so not a peer, a baseline or a reference.
bool is_under_test(const Report& report, const std::string& impl);
bool has_throttled_case(const Report& report);
bool ran_on_cpu(const Report& report, const Measurement& measurement);

struct Fact {
  std::string name, value;
  bool operator==(const Fact&) const = default;
};

/// The device, the software and the labels: all that could explain a difference between two runs.
std::vector<Fact> facts_of(const Report& report);

}  // namespace rowbench::suite::survey
