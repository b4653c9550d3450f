// What NVML told of a GPU during a run. Whatever is absent is unknown. docs/report.md describes each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rowbench::suite {

struct Telemetry {
  struct Reading {
    double seconds = 0;  ///< Since the run began.
    std::optional<double> watts, joules, gpu_celsius, memory_celsius, sm_mhz, memory_mhz;
  };
  struct Counters {
    std::optional<std::int64_t> ecc_corrected, ecc_uncorrected;  ///< Since the driver was loaded.
    std::optional<std::int64_t> lifetime_corrected, lifetime_uncorrected;
    std::optional<std::int64_t> remapped_rows, pcie_replays;
    std::optional<bool> remap_pending, remap_failed, retirement_pending;
  };
  struct Link {
    std::optional<int> generation, width;
  };
  struct Process {
    std::int64_t pid = 0;
    std::string name;
    std::optional<std::int64_t> memory_bytes;
  };
  struct ClockCause {
    std::string name;
    bool is_slowdown = false;
    std::int64_t readings = 0;  ///< Those in which it held the clock down.
  };

  std::optional<std::string>
      unavailable;  ///< Why there is nothing else, or why the rest covers only a part of the run.
  std::optional<std::string> name, uuid, serial, part_number, vbios;
  std::optional<double> power_limit_watts, default_power_limit_watts, max_sm_mhz;
  std::optional<double> gpu_celsius_limit, memory_celsius_limit;
  std::optional<double> peak_watts, peak_gpu_celsius, peak_memory_celsius;
  std::optional<bool> ecc;
  bool lost = false;  ///< It fell off the bus, or needs a reset.
  Counters before, after;
  Link pcie, pcie_possible;  ///< The best that was seen, and the best that this GPU and host allow.
  std::optional<std::vector<std::int64_t>> xids;
  std::optional<std::vector<Process>> other_processes;
  std::optional<std::vector<ClockCause>> clock_causes;
  std::int64_t readings_taken = 0;
  std::vector<Reading> readings;  ///< An even choice of those.

  /// How far a counter rose during the run.
  std::optional<std::int64_t> rise(std::optional<std::int64_t> Counters::*counter) const {
    if (!(before.*counter) || !(after.*counter)) return std::nullopt;
    return *(after.*counter) - *(before.*counter);
  }
};

}  // namespace rowbench::suite
