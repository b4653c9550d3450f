// What NVML told of a GPU during a run. Whatever is absent is unknown. docs/report.schema.json describes each
// field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/util/json_fields.hpp"

namespace rowbench::suite {

struct Telemetry {
  struct Reading {
    double seconds = 0;  ///< Since the run began.
    std::optional<double> watts, joules, gpu_celsius, memory_celsius, sm_mhz, memory_mhz;
    ROWBENCH_FIELDS(seconds, watts, joules, gpu_celsius, memory_celsius, sm_mhz, memory_mhz)
  };
  struct Counters {
    std::optional<std::int64_t> ecc_corrected, ecc_uncorrected;  ///< Since the driver was loaded.
    std::optional<std::int64_t> lifetime_corrected, lifetime_uncorrected;
    std::optional<std::int64_t> remapped_rows, pcie_replays;
    std::optional<bool> remap_pending, remap_failed, retirement_pending;
    ROWBENCH_FIELDS(ecc_corrected, ecc_uncorrected, lifetime_corrected, lifetime_uncorrected, remapped_rows,
                    remap_pending, remap_failed, retirement_pending, pcie_replays)
  };
  struct Link {
    std::optional<int> generation, width;
    ROWBENCH_FIELDS(generation, width)
  };
  struct Process {
    std::int64_t pid = 0;
    std::string name;
    std::optional<std::int64_t> memory_bytes;
    ROWBENCH_FIELDS(pid, name, memory_bytes)
  };
  struct ClockCause {
    std::string name;
    bool is_slowdown = false;
    std::int64_t readings = 0;                ///< Those in which it held the clock down.
    std::optional<std::int64_t> longest_run;  ///< Of those, one after another, while the GPU was not idle.
    ROWBENCH_FIELDS(name, is_slowdown, readings)
    ROWBENCH_OPTIONAL_FIELDS(longest_run)
  };

  /// Why there is nothing else, or why the rest covers only a part of the run.
  std::optional<std::string> unavailable;
  std::optional<std::string> name, uuid, serial, part_number, vbios;
  std::optional<double> power_limit_watts, default_power_limit_watts, max_sm_mhz;
  std::optional<double> gpu_celsius_limit, memory_celsius_limit;
  std::optional<double> peak_watts, peak_gpu_celsius, peak_memory_celsius;
  std::optional<bool> ecc;
  bool lost = false;  ///< It fell off the bus, or needs a reset.
  Counters before, after;
  Link pcie, pcie_possible;  ///< The best that was seen, and the best that this GPU and host allow.
  std::optional<std::vector<std::int64_t>> xids;
  std::optional<std::vector<std::string>> alarms;  ///< Each is named in findings.cpp.
  std::optional<std::vector<Process>> other_processes;
  std::optional<std::vector<ClockCause>> clock_causes;
  std::int64_t readings_taken = 0;
  std::vector<Reading> readings;  ///< An even choice of those.

  /// How far a counter rose during the run.
  std::optional<std::int64_t> rise(std::optional<std::int64_t> Counters::*counter) const {
    if (!(before.*counter) || !(after.*counter)) return std::nullopt;
    return *(after.*counter) - *(before.*counter);
  }

  static constexpr NumberRange number_range = any_figure;
  ROWBENCH_FIELDS(unavailable, name, uuid, serial, part_number, vbios, power_limit_watts,
                  default_power_limit_watts, max_sm_mhz, gpu_celsius_limit, memory_celsius_limit, peak_watts,
                  peak_gpu_celsius, peak_memory_celsius, ecc, lost, before, after, pcie, pcie_possible, xids,
                  other_processes, clock_causes, readings_taken, readings)
  ROWBENCH_OPTIONAL_FIELDS(alarms)
};

/// Adds a point, which has `seconds`, to a series of a few hundred at most. The series always ends with the
/// latest, and keeps an even choice of the others.
template <class Point>
void extend_series(std::vector<Point>& series, const Point& point) {
  constexpr std::size_t most = 400;
  if (const std::size_t size = series.size(); size >= 2) {
    const double least_step = (point.seconds - series.front().seconds) / most * 2;
    if (series.back().seconds - series[size - 2].seconds < least_step) series.pop_back();
  }
  if (series.size() == most) {
    for (std::size_t i = 1; i < most / 2; ++i) series[i] = series[2 * i];
    series.resize(most / 2);
  }
  series.push_back(point);
}

}  // namespace rowbench::suite
