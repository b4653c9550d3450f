#pragma once

#include "bench/render/page/html.hpp"
#include "bench/render/page/sweeps.hpp"

namespace rowbench::suite::page {

/// A card with the leading implementation's share of the ceiling for each variant and type of a primitive, on
/// the shape that has the most of them. Empty if no shape has more than one.
Html variant_grid(const Report& report, const Sweeps& sweeps);

}  // namespace rowbench::suite::page
