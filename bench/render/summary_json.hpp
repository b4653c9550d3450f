// What `report --format json` prints. docs/report.md describes each field.
// `left_out` has a line for each file that could not be read.
#pragma once

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/analysis/history/history.hpp"

namespace rowbench::suite::analysis {

std::string as_json(const Report& run, const std::vector<std::string>& left_out);
std::string as_json(const History& history, const std::vector<std::string>& left_out);
std::string as_json(const Fleet& fleet, const std::vector<std::string>& left_out);

}  // namespace rowbench::suite::analysis
