#pragma once

#include "bench/render/export/exposition.hpp"
#include "bench/report/report.hpp"

namespace rowbench::suite {

/// The gauges of a report's qualification and telemetry. What is unknown has none.
void describe_health(const Report& report, Exposition& out);

}  // namespace rowbench::suite
