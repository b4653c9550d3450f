// A qualification's and the telemetry's figures in words, for the terminal and the pages.
#pragma once

#include "bench/report/origin.hpp"

namespace rowbench::suite {

/// "98.6%", rounded down, so that 100% is all.
std::string format_share(double share);
/// "131 of 132"
std::string sms_covered(const Health& health);

inline const std::vector<std::string> figure_headings{"figure", "GB/s", "baseline", "change", "allowed"};
std::vector<std::string> figure_cells(const Health::Figure& figure, const Health::Baseline& baseline);
/// A sentence on where it comes from.
std::string describe(const Health::Baseline& baseline);

/// What is written on the card.
std::vector<Fact> identity_in(const Telemetry& telemetry);
/// What it went through. Each fact is there, if only as "unknown".
std::vector<Fact> condition_in(const Telemetry& telemetry);

}  // namespace rowbench::suite
