#pragma once

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::detail {

/// A tile's place among the tiles that one running total passes through.
struct TileLink {
  int index;
  int open_since;       ///< The tile where the row of its first item begins.
  int next_open_since;  ///< The same for the next tile.

  ROWBENCH_HOST_DEVICE bool takes_carry() const { return open_since < index; }
  ROWBENCH_HOST_DEVICE bool gives_carry() const { return next_open_since <= index; }
  ROWBENCH_HOST_DEVICE bool passes_carry() const { return next_open_since < index; }
};

}  // namespace rowbench::detail
