// The JSON of the two trackers: github-action-benchmark and Bencher.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/render/export/formats.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

/// The chart shows it beside a point.
std::string tooltip(const Measurement& m, const Report& report) {
  std::string text = fmt::format("{} GB/s, {:.1f}% of the ceiling", format_figure(m.bytes_per_second / 1e9),
                                 m.percent_of_ceiling);
  if (m.extrapolated) text += "\nextrapolated";
  for (const std::string& mark : marks_of(m)) text += '\n' + mark;
  if (const Standing standing = standing_of(report); standing.is_fault())
    text += "\nFAIL: " + standing.reason;
  if (report.device) text += fmt::format("\n{}, driver {}", report.device->name, report.device->driver);
  for (const auto& [key, value] : report.labels) text += fmt::format("\n{}={}", key, value);
  return text;
}

Json bencher_measures(const Measurement& m) {
  Json measures{{"latency",
                 {{"value", m.real_time},
                  {"lower_value", quantile(m.samples_ns, 0.25)},
                  {"upper_value", quantile(m.samples_ns, 0.75)}}}};
  measures["throughput"]["value"] = m.items_per_second;
  measures["bytes-per-second"]["value"] = m.bytes_per_second;
  measures["percent-of-ceiling"]["value"] = m.percent_of_ceiling;
  // The format has no place for a remark.
  if (m.extrapolated) measures["extrapolated"]["value"] = 1;
  if (m.throttled) measures["throttled"]["value"] = 1;
  for (const auto& [name, mark] : favours) {
    if ((m.*mark).value_or(false)) measures[name]["value"] = 1;
  }
  return measures;
}

}  // namespace

std::string export_github(std::span<const Report> reports) {
  Json entries = Json::array();
  for (const Report& report : reports) {
    for (const Measurement& m : report.benchmarks) {
      entries.push_back({{"name", m.name}, {"unit", "ns"}, {"value", m.real_time}});
      if (report.is_plain()) continue;
      entries.back()["range"] = "± " + format_figure(m.spread * m.real_time / 2);
      entries.back()["extra"] = tooltip(m, report);
    }
  }
  return dump(entries);
}

std::string export_bencher(std::span<const Report> reports) {
  Json benchmarks = Json::object();
  for (const Report& report : reports) {
    for (const Measurement& m : report.benchmarks) {
      benchmarks[m.name] =
          report.is_plain() ? Json{{"latency", {{"value", m.real_time}}}} : bencher_measures(m);
    }
  }
  return dump(benchmarks);
}

}  // namespace rowbench::suite
