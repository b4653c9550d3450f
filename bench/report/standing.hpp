// The one verdict on a report, which every command, page and export shows.
#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// The names of failures that are of no case: the process's, and the GPU's.
inline constexpr const char *whole_run = "run", *hardware = "hardware";

struct Standing {
  /// The gravest first. Only `qualify` finds a GPU slow.
  enum class State { failed, slow, incomplete, cpu_only, passed };

  State state = State::passed;
  std::string reason;  ///< Of a fault, in a line.
  /// The failed cases and the hardware errors, or where it failed without either, the whole run.
  std::vector<Incident> failures;

  bool is_fault() const { return state < State::cpu_only; }
  /// "fail", "cpu_only" or "pass"
  const char* verdict() const { return is_fault() ? "fail" : state == State::cpu_only ? "cpu_only" : "pass"; }
};

Standing standing_of(const Report& report);

/// Those in the telemetry of a `run`, as failures.
std::vector<Incident> hardware_errors_of(const Report& report);

/// The line that the run printed, unless that passed what the standing does not.
std::optional<std::string> summary_of(const Report& report);

}  // namespace rowbench::suite
