#include "bench/report/json.hpp"

#include <fmt/ranges.h>

#include <set>

#include "bench/util/json_codec.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// Adds the keys that Google Benchmark's readers expect and that follow from the others.
Json encode_row(Measurement& measurement) {
  Json row{{"name", measurement.name},
           {"run_name", measurement.name},
           {"run_type", "iteration"},
           {"iterations", measurement.samples_ns.size()},
           {"real_time", measurement.real_time},
           {"cpu_time", measurement.real_time},
           {"time_unit", "ns"}};
  row.update(encode(measurement));
  return row;
}

template <class Words = std::initializer_list<std::string_view>>
void require_one_of(const JsonNode& node, const Words& words) {
  if (contains(words, node.as<std::string>())) return;
  node.require(false, fmt::format("\"{}\"", fmt::join(words, "\" or \"")));
}

void check_summary(const JsonNode& own) {
  require_one_of(own.at("verdict"), {"pass", "fail", "cpu_only"});
  const JsonNode roles = own.at("roles");
  for (const std::string& implementation : roles.keys()) {
    require_one_of(roles.at(implementation), role_names);
  }
  const std::optional<JsonNode> health = own.find("health");
  if (!health || health->is_null()) return;
  require_one_of(health->at("verdict"), health_verdicts);
  for (const JsonNode& finding : health->at("findings").items())
    require_one_of(finding.at("severity"), severities);
}

void check_figures(const JsonNode& row) {
  constexpr NumberRange times{1e-3, 1e18};
  require_one_of(row.at("time_unit"), {"ns"});
  require_within(row.at("real_time"), times);
  require_within(row.at("threads"), positive_figure);
  const std::vector<JsonNode> samples = row.at("samples_ns").items();
  row.at("samples_ns").require(!samples.empty(), "one with at least one sample");
  for (const JsonNode& sample : samples) require_within(sample, times);
}

/// A row of release 0.1.0 does not name it, but the ceiling that it was measured against tells.
std::string processor_of(const Measurement& m, const Report& report) {
  const double percent_of_cpu_copy = 100 * m.bytes_per_second / report.ceilings.cpu_copy.value_or(HUGE_VAL);
  return !report.device || std::abs(percent_of_cpu_copy - m.percent_of_ceiling) < 1e-3 * percent_of_cpu_copy
             ? "cpu"
             : "gpu";
}

}  // namespace

/// One line for each case, so that a report stays short and its diffs are readable.
std::string to_json_text(Report report) {
  Json own{{"schema_version", report_schema_version}};
  own.update(encode(report));
  std::string rows;
  for (Measurement& measurement : report.benchmarks) {
    rows += (rows.empty() ? "\n" : ",\n") + text_of(encode_row(measurement));
  }
  return fmt::format("{{\n\"context\": {},\n\"rowbench\": {},\n\"benchmarks\": [{}\n]\n}}\n",
                     text_of(encode(report.context), 1), text_of(own, 1), rows);
}

void require_known_version(const JsonNode& object) {
  const int version = object.at("schema_version").as<int>();
  if (version == report_schema_version) return;
  throw InputError(fmt::format("its schema version is {}, and this rowbench reads version {}{}", version,
                               report_schema_version,
                               version > report_schema_version ? "; use a newer rowbench" : ""));
}

Report report_from(const JsonNode& document) {
  const std::optional<JsonNode> own = document.find("rowbench");
  if (!own) throw InputError("it is not a rowbench report: it has no \"rowbench\" section");
  require_known_version(*own);
  check_summary(*own);

  Report report;
  decode(*own, report);
  decode(document.at("context"), report.context);
  std::set<std::string> names;
  for (const JsonNode& row : document.at("benchmarks").items()) {
    check_figures(row);
    Measurement& measurement = report.benchmarks.emplace_back();
    decode(row, measurement);
    if (measurement.processor) require_one_of(row.at("processor"), {"gpu", "cpu"});
    if (!measurement.processor) measurement.processor = processor_of(measurement, report);
    row.at("name").require(names.insert(measurement.name).second, "a name that no earlier row has");
    row.at("impl").require(report.roles.contains(measurement.impl), "a key of rowbench.roles");
  }
  return report;
}

}  // namespace rowbench::suite
