// What the gate knows of one process, be it rowbench or any other Google Benchmark program.
#pragma once

#include <filesystem>

#include "bench/report/report.hpp"

namespace rowbench::suite::gate {

/// One process's result for one case: the unit of evidence.
struct Reading {
  std::string name;
  double nanoseconds = 0;     ///< The median of the samples.
  double sampling_error = 0;  ///< The median's relative standard error, from the scatter of the samples.
  double percent_of_ceiling = 0;
  std::string role;  ///< As in Report::roles; empty in a plain file.
  bool extrapolated = false;
  bool throttled = false;
  std::vector<double> samples;  ///< Empty if the file has only aggregates.
};

struct Run {
  std::string file;
  std::vector<Reading> readings;
  std::vector<Incident> failed, skipped;
  bool complete = true;
  bool plain = false;  ///< From a Google Benchmark file that is not a rowbench report.
  std::optional<std::uint64_t> seed;
  std::optional<DeviceInfo> gpu;  ///< Absent unless GPU code ran.
  std::string host;
  BuildInfo build;
  Ceilings ceilings;
  std::string program;       ///< Its path, if the file gives it.
  std::string commit_label;  ///< That of the user's code base, from `--label commit=`.
  bool disturbed = false;    ///< The GPU had a hardware error, or another process.
};

/// The name of a failure that is of the process, and of no case.
inline constexpr const char* whole_run = "run";

/// The runs of one build.
using Side = std::vector<Run>;

/// Of a median of `count` normal samples whose interquartile range, over that median, is `spread`.
double sampling_error(double spread, std::size_t count);

Run run_of(const Report& report);

/// These throw InputError, naming the file and the cause.
Run read_run(const std::filesystem::path& file);
Side read_side(const std::string& file_or_folder);

}  // namespace rowbench::suite::gate
