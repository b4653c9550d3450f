#pragma once

#include "bench/page/palette.hpp"
#include "bench/survey/history.hpp"

namespace rowbench::suite::page {

/// A trend in GB/s or as a time, with its steps and failures marked. Empty if it has no rate.
Html trend_chart(const survey::History& history, const survey::Trend& trend, Style style);

/// The same without axes, to fit a table's row.
Html sparkline(const survey::History& history, const survey::Trend& trend, Style style);

}  // namespace rowbench::suite::page
