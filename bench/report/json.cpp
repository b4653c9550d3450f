#include "bench/report/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/report/json_fields.hpp"

namespace rowbench::suite {
namespace {

using namespace json_fields;
using Json = nlohmann::ordered_json;

template <class T>
Json encode(T& value) {
  Json json;
  if constexpr (Optional<T>) {
    if (value) json = encode(*value);
  } else if constexpr (List<T>) {
    json = Json::array();
    for (auto& item : value) json.push_back(encode(item));
  } else if constexpr (Structure<T>) {
    fields(value, [&](const char* name, auto& field) { json[name] = encode(field); });
    if constexpr (HasOptionalFields<T>) {
      optional_fields(value, [&](const char* name, auto& field) {
        if (field) json[name] = encode(field);
      });
    }
  } else {
    json = value;
  }
  return json;
}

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

/// A reason may quote bytes that are not UTF-8.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// One line for each case, so that a report stays short and its diffs are readable.
std::string report_text(Report& report) {
  Json own{{"schema_version", report_schema_version}};
  own.update(encode(report));
  std::string rows;
  for (Measurement& measurement : report.benchmarks) {
    rows += (rows.empty() ? "\n" : ",\n") + dump(encode_row(measurement));
  }
  return fmt::format("{{\n\"context\": {},\n\"rowbench\": {},\n\"benchmarks\": [{}\n]\n}}\n",
                     dump(encode(report.context), 1), dump(own, 1), rows);
}

}  // namespace

template <class T>
std::string to_json_text(const T& value) {
  T copy = value;
  if constexpr (std::same_as<T, Report>) {
    return report_text(copy);
  } else if constexpr (std::same_as<T, KnownCards>) {
    return dump(encode(copy), 1) + '\n';
  } else {
    return dump(encode(copy));
  }
}

template std::string to_json_text(const Report&);
template std::string to_json_text(const Measurement&);
template std::string to_json_text(const Ceilings&);
template std::string to_json_text(const DeviceInfo&);
template std::string to_json_text(const Telemetry&);
template std::string to_json_text(const KnownCards&);

}  // namespace rowbench::suite
