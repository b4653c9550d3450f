#include "bench/cli/stored_reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "bench/gate/plain_file.hpp"
#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/survey/display_text.hpp"
#include "bench/survey/origin.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

Report report_of_plain_file(const JsonNode& document) {
  const gate::Run run = gate::plain_run_of(document);
  Report report;
  report.complete = true;  // The file of a program that stopped early is not valid JSON.
  report.verdict = run.failed.empty() && !run.readings.empty() ? "pass" : "fail";
  report.suite = survey::plain_suite;
  report.failed = run.failed;
  report.skipped = run.skipped;
  for (const gate::Reading& reading : run.readings) {
    report.benchmarks.push_back({.name = reading.name, .real_time = reading.nanoseconds});
  }
  if (const std::optional<JsonNode> context = document.find("context")) {
    const auto text = [&](std::string_view key) { return context->value_or<std::string>(key, ""); };
    report.context.date = text("date");
    report.context.host_name = text("host_name");
    report.context.executable = text("executable");
    if (context->find("commit")) report.labels["commit"] = text("commit");
  }
  return report;
}

}  // namespace

Report read_report_or_plain_file(const std::filesystem::path& file) {
  Report report;
  parse_report_file(file, [&](std::string_view text) {
    const JsonNode document = JsonNode::parse(text);
    report = document.find("rowbench") ? report_from(document) : report_of_plain_file(document);
  });
  return report;
}

void announce_left_out(const survey::Collection& collection, bool may_be_empty) {
  std::vector<std::string> causes(collection.left_out.size());
  std::transform(collection.left_out.begin(), collection.left_out.end(), causes.begin(), display_text);
  if (collection.reports.empty() && !may_be_empty) throw InputError(fmt::to_string(fmt::join(causes, "\n")));
  for (const std::string& cause : causes) std::cerr << "Left out: " << cause << '\n';
}

void declare_fleet_expectations(Flags& flags, survey::FleetOptions& options) {
  flags.texts({"--expect-host", "NAME", "Fleet: list these hosts as missing if they gave no report"},
              options.expected_hosts, Flags::Count::comma_separated);
  flags.number<int>({"--expect-gpus", "N", "Fleet: list a host that gave reports of fewer GPUs"},
                    options.gpus_per_host);
  flags.number<double>({"--max-age", "DAYS",
                        fmt::format("Fleet: list older reports as stale (default: {} days before the newest)",
                                    survey::stale_after_days)},
                       options.max_age_days);
}

}  // namespace rowbench::suite
