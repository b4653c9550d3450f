#pragma once

#include <rowbench/detail/dispatch/arrays.cuh>
#include <rowbench/detail/tiled/placements.cuh>
#include <rowbench/execution.cuh>

namespace rowbench::detail {

/// Returns `in_tiles(rows, placement)` if each row's items are adjacent, or else `across(layout)`. A bound on
/// the scratch of an axis must cover both.
template <bool Backward, class Layout, class InTiles, class Across>
cudaError_t by_layout(const Layout& layout, const Execution& execution, InTiles in_tiles, Across across) {
  if constexpr (std::same_as<Layout, Rows>) {
    return in_tiles(layout, Adjacent<Backward>{layout.items()});
  } else if constexpr (std::same_as<Layout, PitchedRows>) {
    return in_tiles(layout.packed(), Pitched<Backward>::of(layout));
  } else {
    if constexpr (std::same_as<Layout, Axis>) {
      if (is_packed(layout) || execution.covers_smaller) {
        const cudaError_t status = detail::by_layout<Backward>(layout.packed(), execution, in_tiles, across);
        if (status != cudaSuccess || !execution.covers_smaller) return status;
      }
    }
    return across(layout);
  }
}

inline VectorRows as_vectors(const Rows& rows) { return {rows, 1}; }
inline VectorRows as_vectors(const PitchedRows& pitched) { return {pitched.packed(), 1}; }
inline VectorRows as_vectors(const VectorRows& vectors) { return vectors; }
inline VectorRows as_vectors(const Axis& axis) { return {{axis.outer, axis.length}, axis.inner}; }

/// How far apart a row's items are, for the kernel that `by_layout` chooses.
std::int64_t step_of(const auto& layout) { return detail::as_vectors(layout).inner; }
inline std::int64_t step_of(const Axis& axis) { return is_packed(axis) ? 1 : axis.inner; }

}  // namespace rowbench::detail
