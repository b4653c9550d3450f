#include "bench/gate/run.hpp"

#include <cmath>

#include "bench/gate/plain_file.hpp"
#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/telemetry/rules.hpp"

namespace rowbench::suite::gate {

double sampling_error(double spread, std::size_t count) {
  constexpr double deviations_between_quartiles = 1.349, median_over_mean_error = 1.253;
  return median_over_mean_error * spread / deviations_between_quartiles / std::sqrt(count);
}

Run run_of(const Report& report) {
  Run run{.failed = report.failed,
          .skipped = report.skipped,
          .complete = report.complete,
          .seed = report.seed,
          .gpu = report.verdict == "cpu_only" ? std::nullopt : report.device,
          .host = report.context.host_name,
          .build = report.build,
          .ceilings = report.ceilings,
          .program = report.context.executable,
          .commit_label = report.labels.contains("commit") ? report.labels.at("commit") : "",
          .disturbed = was_disturbed(report)};
  if (report.complete && report.verdict == "fail" && report.failed.empty())
    run.failed.push_back({whole_run, "the report's own verdict is fail"});
  for (const Measurement& m : report.benchmarks) {
    run.readings.push_back({.name = m.name,
                            .nanoseconds = m.real_time,
                            .sampling_error = sampling_error(m.spread, m.samples_ns.size()),
                            .percent_of_ceiling = m.percent_of_ceiling,
                            .role = report.roles.at(m.impl),
                            .extrapolated = m.extrapolated,
                            .throttled = m.throttled,
                            .samples = m.samples_ns});
  }
  return run;
}

Run read_run(const std::filesystem::path& file) {
  Run run;
  parse_report_file(file, [&](std::string_view text) {
    const JsonNode document = JsonNode::parse(text);
    run = document.find("rowbench") ? run_of(report_from(document)) : plain_run_of(document);
  });
  run.file = file.string();
  return run;
}

Side read_side(const std::string& file_or_folder) {
  Side side;
  for (const std::filesystem::path& file : find_report_files({file_or_folder}))
    side.push_back(read_run(file));
  return side;
}

}  // namespace rowbench::suite::gate
