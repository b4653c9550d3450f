#include <fmt/format.h>

#include <array>
#include <cctype>
#include <functional>

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/render/export/exposition.hpp"
#include "bench/render/export/formats.hpp"
#include "bench/render/export/health_metrics.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/util/statistics.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

using Labels = Exposition::Labels;

struct CaseGauge {
  const char *name, *help;
  double (*value)(const Measurement&);
};

/// In base units and ratios, as Prometheus's conventions ask.
constexpr std::array<CaseGauge, 8> case_gauges{{
    {"case_duration_seconds", "Median time of one call.",
     [](const Measurement& m) { return m.real_time / 1e9; }},
    {"case_bytes_per_second", "Least bytes that the job must move, over its time.",
     [](const Measurement& m) { return m.bytes_per_second; }},
    {"case_items_per_second", "Items over the time.",
     [](const Measurement& m) { return m.items_per_second; }},
    {"case_ceiling_ratio", "Share of the memory's measured limit.",
     [](const Measurement& m) { return m.percent_of_ceiling / 100; }},
    {"case_spread_ratio", "Interquartile range of the samples over their median.",
     [](const Measurement& m) { return m.spread; }},
    {"case_extrapolated", "1 if scaled up from the leading rows.",
     [](const Measurement& m) -> double { return m.extrapolated; }},
    {"case_throttled", "1 if a thermal or hardware slowdown held the clock down.",
     [](const Measurement& m) -> double { return m.throttled; }},
    {"case_noisy", "1 if the samples were scattered.",
     [](const Measurement& m) -> double { return m.noisy; }},
}};

/// The prefix keeps a user's key clear of our labels and of Prometheus's own.
std::string label_name(const std::string& key) {
  std::string name = "label_";
  for (const unsigned char letter : key)
    name += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : '_';
  return name;
}

/// They keep apart the series of several reports from one host, and of several suites on one GPU.
Labels run_labels(const Report& report) {
  Labels labels;
  if (report.device) labels = {{"gpu", report.device->name}, {"gpu_uuid", report.device->uuid}};
  labels.insert(labels.end(), {{"host", report.context.host_name}, {"suite", suite_of(report)}});
  std::map<std::string, std::string> keys;
  for (const auto& [key, value] : report.labels) {
    const auto [entry, is_new] = keys.try_emplace(label_name(key), key);
    if (!is_new) {
      throw InputError(fmt::format("the labels '{}' and '{}' would both be {} in Prometheus",
                                   display_text(entry->second), display_text(key), entry->first));
    }
    labels.emplace_back(entry->first, value);
  }
  return labels;
}

void describe_run(const Report& report, Exposition& out) {
  const DeviceInfo device = report.device.value_or(DeviceInfo{});
  out.sample({"run_info", "What ran, and where."}, 1,
             {{"verdict", report.verdict},
              {"driver", device.driver},
              {"runtime", device.runtime},
              {"version", report.build.version},
              {"commit", report.build.commit}});
  // A run of unknown age must not look fresh.
  out.sample({"run_timestamp_seconds", "When the run began, in Unix time; 0 if unknown."},
             instant_of(report).value_or(0));
  out.sample({"run_complete", "1 if the run reached its end."}, report.complete ? 1 : 0);
  for (const auto& [status, count] :
       {std::pair{report.is_plain() ? "timed" : "verified", count_verified(report)},
        {"reference", count_unproven(report)},
        {"failed", report.failed.size()},
        {"skipped", report.skipped.size()}}) {
    out.sample({"run_cases", "Cases by how they ended."}, count, {{"status", status}});
  }
  if (report.is_plain()) return;

  out.sample({"run_passed", "1 if GPU code ran and nothing failed."}, report.verdict == "pass" ? 1 : 0);
  for (const auto& [name, mark] :
       {std::pair{"throttled", &Measurement::throttled}, {"noisy", &Measurement::noisy}}) {
    out.sample({"run_marked_cases", "Verified cases whose time is in doubt."},
               std::count_if(report.benchmarks.begin(), report.benchmarks.end(), std::mem_fn(mark)),
               {{"mark", name}});
  }
  const Ceilings& ceilings = report.ceilings;
  for (const auto& [kind, rate] : {std::pair{"copy", ceilings.copy},
                                   {"read", ceilings.read},
                                   {"theoretical", ceilings.theoretical},
                                   {"cpu_copy", ceilings.cpu_copy}}) {
    if (rate) out.sample({"ceiling_bytes_per_second", "The memory's limits."}, *rate, {{"kind", kind}});
  }
}

/// For the implementations under test, or where none ran, for whichever did.
void describe_primitives(const Report& report, Exposition& out) {
  const auto is_under_test = [&](const Measurement& m) { return report.is_under_test(m.impl); };
  const bool has_any_under_test =
      std::any_of(report.benchmarks.begin(), report.benchmarks.end(), is_under_test);
  struct Figures {
    std::vector<double> rates, shares;
  };
  std::map<Labels, Figures> groups;
  for (const Measurement& m : report.benchmarks) {
    if (m.bytes_per_second <= 0 || (has_any_under_test && !is_under_test(m))) continue;
    Figures& figures = groups[{{"primitive", m.primitive}, {"impl", m.impl}}];
    figures.rates.push_back(m.bytes_per_second);
    figures.shares.push_back(m.percent_of_ceiling / 100);
  }
  for (const auto& [labels, figures] : groups) {
    out.sample({"primitive_bytes_per_second", "Median rate of the primitive's cases."}, median(figures.rates),
               labels);
    out.sample({"primitive_ceiling_ratio", "Median share of the ceiling of the primitive's cases."},
               median(figures.shares), labels);
  }
}

void describe_cases(const Report& report, Exposition& out) {
  for (const Measurement& m : report.benchmarks) {
    if (report.is_plain()) {
      const CaseGauge& duration = case_gauges.front();
      out.sample({duration.name, duration.help}, duration.value(m), {{"name", m.name}});
      continue;
    }
    const Labels labels{{"primitive", m.primitive},
                        {"variant", m.variant},
                        {"type", m.type},
                        {"shape", m.shape},
                        {"impl", m.impl}};
    for (const CaseGauge& gauge : case_gauges) out.sample({gauge.name, gauge.help}, gauge.value(m), labels);
  }
}

/// A count is there even when it is 0, so that a dashboard can tell a healthy fleet from a lost export.
void describe_fleet(const analysis::Fleet& fleet, const std::string& name, Exposition& out) {
  using Kind = analysis::FleetFinding::Kind;
  constexpr std::array kinds{"failed", "incomplete", "slow", "missing", "stale"};
  out.set_common_labels({{"fleet", name}});
  out.sample({"fleet_devices", "Devices that gave a report."}, fleet.size());
  constexpr Exposition::Gauge counts{"fleet_findings",
                                     "Findings by kind, and reports that could not be read."};
  for (std::size_t i = 0; i < kinds.size(); ++i)
    out.sample(counts, fleet.count(static_cast<Kind>(i)), {{"kind", kinds.at(i)}});
  out.sample(counts, fleet.unreadable, {{"kind", "unreadable"}});

  for (const analysis::FleetFinding& finding : fleet.findings) {
    Labels labels = finding.report != nullptr ? run_labels(*finding.report) : Labels{{"host", finding.host}};
    labels.emplace(labels.begin(), "kind", kinds.at(static_cast<std::size_t>(finding.kind)));
    out.sample({"fleet_finding", "1 for each finding, with the device or host that it names."}, 1, labels);
  }
}

}  // namespace

std::string export_prometheus(std::span<const Report> reports, const PrometheusOptions& options) {
  Exposition out;
  for (const Report& report : reports) {
    out.set_common_labels(run_labels(report));
    describe_run(report, out);
    describe_health(report, out);
    describe_primitives(report, out);
    if (!options.summary) describe_cases(report, out);
  }
  if (options.fleet != nullptr) describe_fleet(*options.fleet, options.fleet_name, out);
  return out.text();
}

}  // namespace rowbench::suite
