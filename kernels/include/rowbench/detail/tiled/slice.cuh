// A thread's share of a tile, and where the rows in it begin and end.
#pragma once

#include <rowbench/detail/core/values.cuh>
#include <rowbench/detail/tiled/tile_plan.hpp>

namespace rowbench::detail {

__device__ inline unsigned bits_from(const unsigned* words, int bit) {
  return __funnelshift_r(words[bit / 32], words[bit / 32 + 1], bit);
}

/// Up to `Length` consecutive items. In each mask, bit j stands for item j of the slice.
template <int Length>
struct Slice {
  using Mask = SliceMask<Length>;

  int start;   ///< In the tile.
  Mask items;  ///< Those that exist.
  Mask heads;  ///< Those that begin a row.
  Mask ends;   ///< Those that end one.

  /// Bit j of `boundaries` says that a row begins or ends just before item j.
  __device__ Slice(const Tile& tile, int first, Mask boundaries)
      : start(first),
        items(low_bits<Mask>(clamped(tile.count - first, 0, Length))),
        heads(boundaries & items),
        ends(boundaries >> 1 & items) {}

  /// This thread's, given a bit for each boundary of the tile. Two words past the tile's must exist.
  __device__ static Slice marked_in(const unsigned* marks, const Tile& tile, unsigned thread = threadIdx.x) {
    const int first = thread * Length;
    Mask boundaries = bits_from(marks, first) | (first == 0 && !tile.link.takes_carry() ? 1 : 0);
    if constexpr (Length >= 32) boundaries |= Mask{bits_from(marks, first + 32)} << 32;
    return {tile, first, boundaries};
  }

  /// Calls `visit(j, value)` in order for all places from `First` on, whether or not they hold an item: a
  /// test here would become a branch for each, where the visitor's own tests become predicates.
  template <int First = 0, class Image, class Visit>
  __device__ void for_each(const Image& image, Visit visit) const {
    if constexpr (First < Length) {
      // A batch is read before any of it is visited, so that the reads overlap.
      constexpr int batch = lesser(shared_batch(Image::item_bytes), Length - First);
      [&]<int... J>(cuda::std::integer_sequence<int, J...>) {
        const typename Image::Value values[]{image.get(start + First + J)...};
        (visit(First + J, values[J]), ...);
      }
      (cuda::std::make_integer_sequence<int, batch>{});
      for_each<First + batch>(image, visit);
    }
  }

  /// The same with `visit(j, value, has_bit(marks, j))`, for a visitor of many instructions. It is a loop,
  /// and a batch in which no lane has a mark runs without tests.
  template <int First = 0, class Image, class Visit>
  __device__ void for_each_marked(const Image& image, Mask marks, Visit visit) const {
    constexpr int batch = shared_batch(Image::item_bytes), rest = (Length - First) % batch;
    const auto run = [&]<int... J>(int first, cuda::std::integer_sequence<int, J...>) {
      const typename Image::Value values[]{image.get(start + first + J)...};
      const auto own = static_cast<unsigned>(marks >> first) & low_bits(sizeof...(J));
      if (__any_sync(__activemask(), own != 0)) {
        (visit(first + J, values[J], has_bit(own, J)), ...);
      } else {
        (visit(first + J, values[J], false), ...);
      }
    };
#pragma unroll 1
    for (int first = First; first < Length - rest; first += batch)
      run(first, cuda::std::make_integer_sequence<int, batch>{});
    if constexpr (rest > 0) run(Length - rest, cuda::std::make_integer_sequence<int, rest>{});
  }
};

/// Fills a tile's last slice with copies of its last item, for the thread that has it. Called by whole warps.
template <int Length, class Image>
__device__ void pad_last_slice(const Image& image, int count) {
  const int last_thread = (count - 1) / Length;
  if (count == 0 || warp_index() != last_thread / warp_size) return;
#pragma unroll 1
  for (int i = count + lane_index(); i < (last_thread + 1) * Length; i += warp_size)
    image.set(i, image.get(count - 1));
  __syncwarp();
}

}  // namespace rowbench::detail
