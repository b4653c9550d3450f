#pragma once

#include "bench/render/page/parts.hpp"

namespace rowbench::suite::page {

/// Power, temperature, clock and bandwidth, as far as they are known.
Html time_charts(const Telemetry& telemetry, const std::vector<Health::Phase>& phases = {},
                 const std::vector<Health::Traffic>& traffic = {});

}  // namespace rowbench::suite::page
