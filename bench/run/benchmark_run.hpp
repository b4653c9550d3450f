#pragma once

#include <filesystem>
#include <map>

#include "bench/run/session.hpp"

namespace rowbench::suite {

struct RunOptions {
  std::filesystem::path report_file;
  std::string program;
  std::string suite;
  std::uint64_t seed = 0;
  std::map<std::string, std::string> labels;
  double min_bandwidth_percent = 0;
  std::optional<std::string> selection;
  std::optional<int> samples;       ///< Of each case, in place of a number that suits its time.
  std::filesystem::path copy_file;  ///< Where the report also goes, if anywhere.

  std::filesystem::path page_file() const {
    return std::filesystem::path(report_file).replace_extension(".html");
  }
  std::filesystem::path previous_file() const { return report_file.string() + ".previous"; }
};

/// Throws InputError unless all of a run's files can be written.
void require_writable(const RunOptions& options);
/// Throws InputError if a run, on one GPU or on all, could write its own results over `file`.
void require_apart(const std::filesystem::path& file, const RunOptions& options);

struct RunResult {
  Report report;
  Tally tally;
  Verdict verdict;
};

/// Measures the ceilings, then checks and times each case, replacing the report file as it goes, and its page
/// at the end.
RunResult run_benchmarks(Session& session, const RunOptions& options);

/// The report of a run that starts now, with no device and no case.
Report begin_report(const RunOptions& options);
void write_report_and_page(const Report& report, const RunOptions& options);

/// Copies any earlier report to `report.json.previous`, which a search for reports passes over. But a report
/// with no timings does not replace one that has some.
void keep_earlier_report(const RunOptions& options);
/// Does that, and writes an incomplete one. Whatever then befalls this run, the earlier one does not pass for
/// it.
void supersede_report(const RunOptions& options);

/// Writes the failed report of a GPU that cannot be used. Without one, the GPU would drop out of its fleet
/// unseen.
RunResult record_unusable_gpu(int gpu, RunOptions options, std::string_view cause);
/// The same for anything that keeps all cases from running.
RunResult record_failure(const Incident& failure, const RunOptions& options);

/// Adds to the tally a failure named `bandwidth` if the copy's share of the theoretical bandwidth is under
/// the minimum, and returns what the verdict says of that share.
std::string judge_bandwidth(const Ceilings& ceilings, double minimum_percent, Tally& tally);

}  // namespace rowbench::suite
