#include "bench/run/benchmark_run.hpp"

#include <fmt/format.h>

#include <iostream>

#include "bench/qualify/telemetry/monitor.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/json.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/report_files.hpp"
#include "bench/report/standing.hpp"
#include "bench/run/machine/description.hpp"
#include "bench/run/sanitizer.hpp"
#include "bench/run/timing/meter.hpp"
#include "bench/util/files.hpp"
#include "bench/util/json_codec.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

std::map<std::string, std::string> roles_of(const std::vector<Case>& cases) {
  std::map<std::string, std::string> roles;
  for (const Case& subject : cases)
    roles[subject.implementation->name] =
        role_names.at(static_cast<std::size_t>(subject.implementation->role));
  return roles;
}

std::string log_line(const Measurement& m) {
  std::string line = fmt::format("{}  {} GB/s  {:.1f}% of the ceiling{}", format_time(m.real_time),
                                 format_figure(m.bytes_per_second / 1e9), m.percent_of_ceiling,
                                 m.extrapolated ? ", extrapolated" : "");
  for (const std::string& mark : marks_of(m)) line += ", " + mark;
  return line;
}

/// Unknown for a file that is absent, or is no report that this release reads.
std::optional<bool> has_timings(const std::filesystem::path& file) try {
  if (!std::filesystem::is_regular_file(file)) return std::nullopt;
  return !read_report(file).benchmarks.empty();
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

void require_writable(const RunOptions& options) {
  require_writable(options.report_file);
  require_writable(options.page_file());
  require_writable(options.previous_file());
  if (!options.copy_file.empty()) require_writable(options.copy_file);
}

void require_apart(const std::filesystem::path& file, const RunOptions& options) {
  namespace fs = std::filesystem;
  const auto resolved = [](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(end_of_links(path)));
  };
  const fs::path target = resolved(file), folder = target.parent_path().filename();
  for (const fs::path& own : {options.report_file, options.page_file(), options.previous_file()}) {
    const bool is_of_a_gpu =
        folder.string().starts_with("gpu") && target == resolved(own.parent_path() / folder / own.filename());
    if (is_of_a_gpu || target == resolved(own)) cannot_write(file, "the run's own results go there");
  }
}

std::string judge_bandwidth(const Ceilings& ceilings, double minimum_percent, Tally& tally) {
  const std::optional<double> percent = ceilings.bandwidth_percent();
  if (!percent) {
    if (minimum_percent > 0)
      tally.failed.push_back({"bandwidth", "--min-bandwidth was given, but the GPU's share is unknown"});
    return "";
  }
  const std::string share = fmt::format("copy runs at {} GB/s, {:.0f}% of the theoretical bandwidth",
                                        format_figure(*ceilings.copy / 1e9), *percent);
  if (*percent < minimum_percent) {
    tally.failed.push_back({"bandwidth", fmt::format("{}, under the required {}%", share, minimum_percent)});
  }
  return "; " + share + (*percent < healthy_bandwidth_percent ? " (WARNING: slow memory)" : "");
}

Report begin_report(const RunOptions& options) {
  return {.context = describe_host(options.program),
          .suite = options.suite,
          .seed = options.seed,
          .labels = options.labels,
          .build = describe_build(),
          .selection = options.selection};
}

void write_report_and_page(const Report& report, const RunOptions& options) {
  write_atomically(options.report_file, to_json_text(report));
  write_atomically(options.page_file(), page::run_page(report));
  if (!options.copy_file.empty()) write_atomically(options.copy_file, to_json_text(report));
}

void keep_earlier_report(const RunOptions& options) {
  if (std::error_code error; std::filesystem::is_regular_file(options.report_file, error)) {
    const std::string kept = options.previous_file();
    if (has_timings(options.report_file) == false && has_timings(kept) == true) return;
    remove_stale(kept);
    std::filesystem::copy_file(options.report_file, end_of_links(kept), error);
    if (error) cannot_write(kept, error.message());
    std::cerr << "The earlier report is kept as " << display_text(kept) << '\n';
  }
}

void supersede_report(const RunOptions& options) {
  keep_earlier_report(options);
  write_report_and_page(begin_report(options), options);
}

RunResult record_unusable_gpu(int gpu, RunOptions options, std::string_view cause) {
  options.labels.try_emplace(gpu_label, fmt::to_string(gpu));
  return record_failure({fmt::format("GPU {}", gpu), first_line(cause)}, options);
}

RunResult record_failure(const Incident& failure, const RunOptions& options) {
  RunResult result{.report = begin_report(options),
                   .verdict = {"fail", 2, "FAIL: " + first_line(failure.reason)}};
  result.report.complete = true;
  result.report.failed = {failure};
  result.report.verdict_line = result.verdict.line;
  write_report_and_page(result.report, options);
  return result;
}

RunResult run_benchmarks(Session& session, const RunOptions& options) {
  Report report = begin_report(options);
  report.device = session.gpu();
  report.roles = roles_of(session.cases());
  write_report_and_page(report, options);

  std::optional<Monitor> monitor;
  if (session.gpu() && !session.supervision().in_process) {
    monitor.emplace(session.gpu()->uuid, Clock::now(), std::chrono::milliseconds(500));
    report.telemetry = monitor->await_look();
  }
  Clock::time_point saved = Clock::now();
  const auto note = [&](const Tally& tally) {
    report.failed = tally.failed;
    report.skipped = tally.skipped;
  };
  report.ceilings = session.measure_ceilings();
  if (suite_named(options.suite).is_a_profile) report.profile = session.measure_profile();

  session.run(
      [&](std::span<const Case> cases, Checker& checker, const OutcomeSink& sink) {
        for (const Case& subject : cases) {
          sink(outcome_of([&] {
            check_before_timing(subject, checker);
            return encode_text(measure(subject, checker, report.ceilings, options.samples,
                                       suite_named(options.suite).times_a_copy_of_each_size));
          }));
        }
      },
      [&](const Case&, const Outcome& outcome) -> std::string {
        const bool passed = outcome.status == Outcome::Status::passed;
        if (passed) report.benchmarks.push_back(decode_text<Measurement>(outcome.detail));
        if (Clock::now() - saved > std::chrono::milliseconds(250)) {
          note(session.tally());
          if (monitor) report.telemetry = monitor->telemetry();
          write_atomically(options.report_file, to_json_text(report));
          saved = Clock::now();
        }
        return passed ? log_line(report.benchmarks.back()) : "";
      });

  if (report.profile) report.profile->complete(report.benchmarks);
  Tally tally = session.tally();
  tally.throttled = std::ranges::count_if(report.benchmarks, &Measurement::throttled);
  std::string remark = judge_bandwidth(report.ceilings, options.min_bandwidth_percent, tally);
  if (monitor) report.telemetry = monitor->await_look();
  remark += Sanitizers(session.cases(), session, tally).await(tally);
  for (const Incident& error : hardware_errors_of(report)) tally.failed.push_back(error);
  for (const Health::Finding& finding : findings_of(report))
    remark += (finding.severity == "faulty" ? "; " : "; WARNING: ") + display_text(finding.detail);
  if (session.gpu() && (!report.telemetry || !report.telemetry->clock_causes))
    remark += "; throttling unknown";
  const Verdict verdict = judge(tally, session.gpu(), remark);
  report.complete = !tally.interruption;
  report.verdict = verdict.word;
  report.verdict_line = verdict.line;
  note(tally);
  write_report_and_page(report, options);
  return {report, tally, verdict};
}

}  // namespace rowbench::suite
