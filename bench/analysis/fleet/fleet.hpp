// Many devices at one time.
#pragma once

#include <map>

#include "bench/analysis/collection.hpp"
#include "bench/analysis/fleet/siblings.hpp"

namespace rowbench::suite::analysis {

struct FleetOptions {
  double threshold_percent = 10;
  std::vector<std::string> expected_hosts;
  int gpus_per_host = 0;  ///< A host that reports fewer has some missing.
  /// Counted back from `now`. Without it a report is stale `stale_after_days` before the newest.
  std::optional<double> max_age_days;
  std::optional<Instant> now;  ///< Without it the newest report is taken to be fresh.

  bool expects_anything() const { return !expected_hosts.empty() || gpus_per_host > 0 || max_age_days; }
};

/// Something that keeps a fleet from being known as healthy.
struct FleetFinding {
  enum class Kind { failed, incomplete, slow, missing, stale };

  Kind kind;
  std::string host, detail;
  const Report* report = nullptr;  ///< Null for what is missing.

  /// "FAILED"
  std::string word() const;
  /// The host, and the GPU's UUID and model.
  std::string subject() const;
};

/// Refers to the collection that it was surveyed from.
struct Fleet {
  FleetOptions options;
  std::vector<Model> models;           ///< The most numerous first.
  std::vector<FleetFinding> findings;  ///< In the order of their kinds.
  std::size_t superseded = 0;          ///< Reports not used because their device has a later one.
  std::size_t unreadable = 0;
  std::optional<Instant> newest;  ///< Of the reports in which a device ran.
  /// For each member that has one that is not stale, its latest report of `qualify`.
  std::map<const Report*, const Report*> qualifications;

  /// A report that cannot be read may be that of a bad GPU.
  bool is_healthy() const { return findings.empty() && unreadable == 0; }
  bool has_gpus() const;
  /// Whether `qualify` found the member healthy.
  bool is_qualified(const Report& member) const;
  /// The GPUs of which it did not.
  std::size_t unqualified() const;
  std::size_t size() const;
  std::size_t count(FleetFinding::Kind kind) const;
};

/// A device is shown by its latest report, and judged by the latest measurement of each thing.
Fleet survey_fleet(const Collection& collection, const FleetOptions& options);

/// "Fail", "Needs a look", "Outdated", "CPU only", "Pass", or if every GPU is qualified "Healthy"
std::string verdict_of(const Fleet& fleet);
/// "16 GPUs on 2 hosts: 1 failed, 2 slow", and after it whatever was not checked.
std::string summarise(const Fleet& fleet);
/// For the terminal: the models, each finding, then the summary.
std::string describe(const Fleet& fleet);

}  // namespace rowbench::suite::analysis
