// The tables of one run.
#pragma once

#include "bench/render/page/palette.hpp"
#include "bench/render/page/sweeps.hpp"

namespace rowbench::suite::page {

/// A line for each primitive: how near its leading implementation comes to the ceiling, and to the best peer.
Html scorecard(const Report& report, const std::vector<Sweeps>& primitives);

/// Every case: the failed, the timed, then the skipped.
Html case_table(const Report& report, const Palette& palette);

}  // namespace rowbench::suite::page
