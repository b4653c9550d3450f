#pragma once

#include "bench/analysis/history/history.hpp"
#include "bench/render/page/palette.hpp"

namespace rowbench::suite::page {

/// A trend in GB/s or as a time, with its steps and failures marked. Empty if it has no rate.
Html trend_chart(const analysis::History& history, const analysis::Timeline& trend, Style style);

/// The same without axes, to fit a table's row.
Html sparkline(const analysis::History& history, const analysis::Timeline& trend, Style style);

}  // namespace rowbench::suite::page
