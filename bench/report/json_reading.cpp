#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bench/report/json.hpp"
#include "bench/report/json_fields.hpp"
#include "bench/report/json_node.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using namespace json_fields;

/// Far wider than any machine's figures, and narrow enough that their products and ratios stay finite.
struct Range {
  double least, most;
};
constexpr Range times{1e-3, 1e18}, figures{0, 1e30}, positive_figures{1, 1e30};

void require_within(const JsonNode& node, Range range) {
  const auto value = node.as<double>();
  if (value >= range.least && value <= range.most) return;
  node.require(false, fmt::format("between {} and {}", range.least, range.most));
}

template <class Words = std::initializer_list<std::string_view>>
void require_one_of(const JsonNode& node, const Words& words) {
  if (contains(words, node.as<std::string>())) return;
  node.require(false, fmt::format("\"{}\"", fmt::join(words, "\" or \"")));
}

/// All the numbers of some structures must lie within a range.
template <class T>
void decode(const JsonNode& node, T& value, std::optional<Range> range = {}) {
  if constexpr (std::same_as<T, Health> || std::same_as<T, Telemetry>) range = figures;
  if constexpr (std::same_as<T, KnownCards>) range = positive_figures;
  if constexpr (Optional<T>) {
    if (!node.is_null()) decode(node, value.emplace(), range);
  } else if constexpr (List<T>) {
    for (const JsonNode& item : node.items()) decode(item, value.emplace_back(), range);
  } else if constexpr (std::same_as<T, std::map<std::string, std::string>>) {
    for (const std::string& key : node.keys()) decode(node.at(key), value[key]);
  } else if constexpr (Structure<T>) {
    fields(value, [&](const char* name, auto& field) { decode(node.at(name), field, range); });
    if constexpr (HasOptionalFields<T>) {
      optional_fields(value, [&](const char* name, auto& field) {
        if (const std::optional<JsonNode> found = node.find(name)) decode(*found, field, range);
      });
    }
  } else {
    value = node.as<T>();
    if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, bool>) {
      if (range) require_within(node, *range);
    }
  }
}

void check_version(const JsonNode& own) {
  const int version = own.at("schema_version").as<int>();
  if (version == report_schema_version) return;
  throw InputError(fmt::format("its schema version is {}, and this rowbench reads version {}{}", version,
                               report_schema_version,
                               version > report_schema_version ? "; use a newer rowbench" : ""));
}

void check_summary(const JsonNode& own) {
  require_one_of(own.at("verdict"), {"pass", "fail", "cpu_only"});
  const JsonNode roles = own.at("roles");
  for (const std::string& implementation : roles.keys()) {
    require_one_of(roles.at(implementation), role_names);
  }
  for (const char* kind : {"copy", "read", "theoretical", "cpu_copy"}) {
    const JsonNode ceiling = own.at("ceilings").at(kind);
    if (!ceiling.is_null()) require_within(ceiling, positive_figures);
  }
  const std::optional<JsonNode> health = own.find("health");
  if (!health || health->is_null()) return;
  require_one_of(health->at("verdict"), health_verdicts);
  for (const JsonNode& finding : health->at("findings").items())
    require_one_of(finding.at("severity"), severities);
}

void check_figures(const JsonNode& row) {
  require_one_of(row.at("time_unit"), {"ns"});
  require_within(row.at("real_time"), times);
  require_within(row.at("threads"), positive_figures);
  for (const char* key : {"bytes_per_second", "items_per_second", "percent_of_ceiling", "spread"}) {
    require_within(row.at(key), figures);
  }
  const std::vector<JsonNode> samples = row.at("samples_ns").items();
  row.at("samples_ns").require(!samples.empty(), "one with at least one sample");
  for (const JsonNode& sample : samples) require_within(sample, times);
}

}  // namespace

Report report_from(const JsonNode& document) {
  const std::optional<JsonNode> own = document.find("rowbench");
  if (!own) throw InputError("it is not a rowbench report: it has no \"rowbench\" section");
  check_version(*own);
  check_summary(*own);

  Report report;
  decode(*own, report);
  decode(document.at("context"), report.context);
  std::set<std::string> names;
  for (const JsonNode& row : document.at("benchmarks").items()) {
    Measurement& measurement = report.benchmarks.emplace_back();
    decode(row, measurement);
    check_figures(row);
    if (measurement.enqueue_ns) require_within(row.at("enqueue_ns"), figures);
    if (measurement.percent_of_copy) require_within(row.at("percent_of_copy"), figures);
    if (measurement.sm_mhz) require_within(row.at("sm_mhz"), figures);
    if (measurement.launch_ns) require_within(row.at("launch_ns"), figures);
    row.at("name").require(names.insert(measurement.name).second, "a name that no earlier row has");
    row.at("impl").require(report.roles.contains(measurement.impl), "a key of rowbench.roles");
  }
  return report;
}

template <class T>
T from_json_text(std::string_view text) {
  const JsonNode document = JsonNode::parse(text);
  if constexpr (std::same_as<T, Report>) {
    return report_from(document);
  } else {
    if constexpr (std::same_as<T, KnownCards>) {
      if (!document.find("cards"))
        throw InputError("it is not a baseline, as `qualify --save-baseline` writes");
      check_version(document);
    }
    T value;
    decode(document, value);
    return value;
  }
}

template Report from_json_text(std::string_view);
template Measurement from_json_text(std::string_view);
template Ceilings from_json_text(std::string_view);
template DeviceInfo from_json_text(std::string_view);
template Telemetry from_json_text(std::string_view);
template KnownCards from_json_text(std::string_view);

}  // namespace rowbench::suite
