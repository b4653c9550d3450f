// A thread owns the groups that begin in its slice, though they may end in a later one.
#pragma once

#include <cuda/std/bit>

#include <rowbench/detail/canonical/group_heads.hpp>
#include <rowbench/detail/tiled/slice.cuh>

namespace rowbench::detail {

/// One that is not its row's first. Places are in the tile.
struct LaterGroup {
  int start = 0;
  int length = 0;  ///< 0 if there is none.
  int head = 0;    ///< Of its row, or 0 if that began in an earlier tile.
  bool ends_row = false;

  __device__ int index() const { return static_cast<unsigned>(start - head) / radix % radix; }
  __device__ int section_start() const { return start - index() * radix; }
};

template <int Length>
struct OwnGroups {
  using Mask = SliceMask<Length>;
  static constexpr int most_later = ceil_div(Length, radix);

  Mask heads;       ///< Of all of them.
  int overrun = 0;  ///< How many items the last has past the slice.
  LaterGroup later[most_later];

  /// `open_head` is where the row begins that is open before the slice.
  template <class RowsOfTile>
  __device__ OwnGroups(const RowsOfTile& rows, const Tile& tile, const Slice<Length>& slice, int open_head) {
    Mask left = later_group_heads(slice.heads, slice.start - open_head) & slice.items;
    heads = slice.heads | left;
    // How far it is from a place of the tile to the end of the group that begins there.
    const auto to_boundary = [&](int start) {
      return cuda::std::countr_zero(rows.boundaries_from(start + 1)) + 1;
    };
    const auto length_from = [&](int start) {
      return lesser(lesser(to_boundary(start), +radix), tile.count - start);
    };
    if (heads != 0)
      overrun = greater(highest_bit(heads) + length_from(slice.start + highest_bit(heads)) - Length, 0);
#pragma unroll
    for (LaterGroup& group : later) {
      if (left == 0) break;
      const int j = cuda::std::countr_zero(left), start = slice.start + j;
      const Mask earlier = slice.heads & low_bits<Mask>(j);
      group = {start, length_from(start), earlier != 0 ? slice.start + highest_bit(earlier) : open_head};
      group.ends_row = to_boundary(start) == group.length;
      left &= left - 1;
    }
  }
};

}  // namespace rowbench::detail
