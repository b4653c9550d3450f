#pragma once

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/render/page/palette.hpp"

namespace rowbench::suite::page {

/// Cards that set the models side by side: their ceilings, and each primitive by row length.
Html model_cards(const analysis::Fleet& fleet, const Palette& palette);

/// A row for each measure, with a dot for each member at its distance from its siblings. Empty for a lone
/// one.
Html sibling_chart(const analysis::Model& model, double threshold_percent, Style style);

}  // namespace rowbench::suite::page
