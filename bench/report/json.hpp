// Reports and their parts, to and from JSON text. The readers throw InputError.
#pragma once

#include <string_view>

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// For Report, Measurement, Ceilings, DeviceInfo, Telemetry and KnownCards.
template <class T>
std::string to_json_text(const T& value);
template <class T>
T from_json_text(std::string_view text);

class JsonNode;

/// For a caller that has parsed the text already. Like `from_json_text`, it checks what the rest of the
/// program relies on: figures in their ranges, each case once, and a role for each implementation.
Report report_from(const JsonNode& document);

}  // namespace rowbench::suite
