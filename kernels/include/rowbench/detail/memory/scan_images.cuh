// Where a scan or a map keeps a tile's results until it stores them.
#pragma once

#include <rowbench/detail/memory/tile_image.cuh>

namespace rowbench::detail {

/// Results replace their inputs in shared memory where the types allow, which doubles the tile: either as the
/// output's own image, or as totals that the threads then write out one by one.
template <class In, class Out, class Total>
struct ScanImages {
  using Image = TileImage<In>;
  using OutImage = TileImage<Out, PlainOf<Total>>;

  static constexpr bool same_layout = cuda::std::is_same_v<typename Image::Layout, typename OutImage::Layout>;
  static constexpr bool keeps_totals =
      !same_layout && cuda::std::is_same_v<typename Image::Value, PlainOf<Total>>;
  static constexpr bool overlays = same_layout || keeps_totals;
  static constexpr int item_bytes = Image::item_bytes + (overlays ? 0 : OutImage::item_bytes);

  template <int Capacity>
  struct Shared {
    alignas(overlays ? 1 : image_alignment) std::byte bytes[overlays ? 1 : OutImage::bytes_for(Capacity)];
  };

  template <int Capacity>
  __device__ static auto results(Shared<Capacity>& shared, const Image& image, Out origin, int lead = 0) {
    if constexpr (keeps_totals) {
      return image;
    } else if constexpr (same_layout) {
      return OutImage(image.layout(), origin);
    } else {
      return OutImage(shared.bytes, Capacity, origin, lead);
    }
  }

  /// Called by the whole block, once each thread has set its own. `extent` is a count, or Lines.
  template <class Results, class Extent>
  __device__ static void store(const Results& results, Out origin, const Extent& extent, int piece) {
    if constexpr (keeps_totals) {
      __syncthreads();
      if constexpr (std::same_as<Extent, Lines>) {
        detail::for_each_in(extent, [&](Places places) {
          detail::write_item(origin, places.global, results.get(places.shared));
        });
      } else {
#pragma unroll 4
        for (int i = threadIdx.x; i < extent; i += blockDim.x) detail::write_item(origin, i, results.get(i));
      }
    } else {
      async_copy::fence_and_sync();
      results.store(extent, piece);
      async_copy::await_stores();
    }
  }
};

}  // namespace rowbench::detail
