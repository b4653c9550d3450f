#pragma once

#include "bench/qualify/baseline.hpp"

namespace rowbench::suite {

/// The label that names a planted fault.
inline constexpr const char* planted_label = "planted";

/// Completes the report of an examination: it adds the telemetry, the findings of that and of the figures,
/// and the verdict. `ending` says why the examination has not run its course, unless the findings do.
Report judge_health(Report report, const Telemetry& telemetry, const Baselines& baselines,
                    const std::optional<Health::Finding>& ending);

/// 0 for HEALTHY, 1 for FAULTY and SLOW, and 2 for UNTESTED.
int exit_code_of(const Health& health);

/// For the terminal: the figures, each finding, and the verdict's line.
std::string describe_health(const Report& report);

}  // namespace rowbench::suite
