#include <fmt/format.h>

#include <array>
#include <cctype>
#include <ostream>

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/render/export/exposition.hpp"
#include "bench/render/export/formats.hpp"
#include "bench/render/export/health_metrics.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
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
constexpr std::array<CaseGauge, 10> case_gauges{{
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
    {"case_prepared_each_sample", "1 if untimed preparation preceded each sample.",
     [](const Measurement& m) -> double { return m.prepared_each_sample.value_or(false); }},
    {"case_pins_l2", "1 if it keeps memory in L2 between samples.",
     [](const Measurement& m) -> double { return m.pins_l2.value_or(false); }},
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
  const Standing standing = standing_of(report);
  const DeviceInfo device = report.device.value_or(DeviceInfo{});
  out.sample({"run_info", "What ran, and where."}, 1,
             {{"verdict", standing.verdict()},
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

  out.sample({"run_passed", "1 if GPU code ran and nothing failed."},
             standing.state == Standing::State::passed ? 1 : 0);
  const auto count_marked = [&](const char* name, auto mark) {
    out.sample(
        {"run_marked_cases", "Verified cases whose time is in doubt."},
        std::ranges::count_if(report.benchmarks, [&](auto& m) { return m.*mark == std::optional(true); }),
        {{"mark", name}});
  };
  count_marked("throttled", &Measurement::throttled);
  count_marked("noisy", &Measurement::noisy);
  for (const auto& [name, mark] : favours) count_marked(name, mark);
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

void describe_cases(const Report& report, const CaseGauge& gauge, Exposition& out) {
  if (report.is_plain() && &gauge != &case_gauges.front()) return;
  for (const Measurement& m : report.benchmarks) {
    out.sample({gauge.name, gauge.help}, gauge.value(m),
               report.is_plain() ? Labels{{"name", m.name}}
                                 : Labels{{"primitive", m.primitive},
                                          {"variant", m.variant},
                                          {"type", m.type},
                                          {"shape", m.shape},
                                          {"impl", m.impl}});
  }
}

}  // namespace

/// A count is there even when it is 0, so that a dashboard can tell a healthy fleet from a lost export.
std::string export_prometheus(const analysis::Fleet& fleet, const std::string& name) {
  Exposition out;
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
  return out.take_text();
}

void export_prometheus(std::span<const Report> reports, bool summary, std::ostream& stream) {
  Exposition out;
  for (const Report& report : reports) {
    out.set_common_labels(run_labels(report));
    describe_run(report, out);
    describe_health(report, out);
    describe_primitives(report, out);
  }
  stream << out.take_text();
  if (summary) return;
  for (const CaseGauge& gauge : case_gauges) {
    for (const Report& report : reports) {
      out.set_common_labels(run_labels(report));
      describe_cases(report, gauge, out);
      stream << out.take_text();
    }
  }
}

}  // namespace rowbench::suite
