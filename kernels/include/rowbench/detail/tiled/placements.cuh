// Where the tiles of the row engine lie in memory, and how their rows are found. A plan always sees one row
// after another; a `Backward` one sees them from the end.
#pragma once

#include <rowbench/detail/memory/lines.hpp>
#include <rowbench/detail/tiled/marked_rows.cuh>
#include <rowbench/detail/tiled/tile_rows.cuh>
#include <rowbench/layouts.hpp>

namespace rowbench::detail {

template <class Extent>
struct Window {
  std::int64_t begin;
  Extent extent;  ///< A count, or Lines.

  /// How far past `begin` an element of the tile's image lies.
  __device__ std::int64_t place_of(int element) const {
    if constexpr (std::same_as<Extent, Lines>) {
      return element / extent.pitch * extent.stride + element % extent.pitch;
    } else {
      return element;
    }
  }
};

/// A tile's image, from its last item to its first.
template <class Image>
struct Mirrored {
  using Value = typename Image::Value;
  static constexpr int item_bytes = Image::item_bytes;

  const Image& image;
  int last;

  __device__ Value get(int i) const { return image.get(last - i); }
  __device__ void set(int i, const auto& value) const { image.set(last - i, value); }
};

template <bool Backward = false>
struct Adjacent {
  static constexpr bool backward = Backward, is_marked = false;
  using Plan = DirectedTilePlan<Backward>;
  template <int Threads, int Length, bool Ranked>
  using RowsOfTile = TileRows<Threads, Length, Ranked, Backward>;

  std::int64_t items;

  static constexpr Tuning tuned(Tuning tuning, int /*total_bytes*/) { return tuning; }

  __device__ Window<int> window(const Tile& tile) const {
    return {Backward ? items - tile.begin - tile.count : tile.begin, tile.count};
  }

  /// The room that an image needs before its first item, for the padding of the last slice.
  __device__ static int lead(const Tile& tile, int slice_length) {
    return Backward ? round_up(tile.count, slice_length) - tile.count : 0;
  }

  template <class Image>
  __device__ static auto in_order(const Image& image, const Tile& tile) {
    if constexpr (Backward) {
      return Mirrored<Image>{image, tile.count - 1};
    } else {
      return image;
    }
  }

  /// Asks L2 for the input `bytes` past this tile's. Returns how many items that is, or 0 if this thread
  /// asked for none.
  template <class Image>
  __device__ int prefetch(const Image& image, const Tile& tile, int bytes) const {
    const int ahead = bytes / Image::item_bytes;
    if (ahead == 0 || !async_copy::takes_part() || tile.begin + tile.count + ahead > items) return 0;
    image.prefetch(Backward ? -ahead : ahead, tile.count);
    return ahead;
  }
};

/// A tile holds whole rows, or a part of one.
template <bool Backward = false>
struct Pitched : Adjacent<Backward> {
  std::int64_t columns;  ///< At least 1.
  std::int64_t pitch;

  static Pitched of(const PitchedRows& rows) {
    return {{rows.packed().items()}, greater<std::int64_t>(rows.columns, 1), rows.pitch};
  }

  __device__ Window<Lines> window(const Tile& tile) const {
    const std::int64_t packed = Adjacent<Backward>::window(tile).begin;
    return {
        packed + packed / columns * (pitch - columns),
        {greater(tile.ended_rows, 1), static_cast<int>(lesser<std::int64_t>(columns, tile.count)), pitch}};
  }

  __device__ static int prefetch(const auto&, const Tile&, int) { return 0; }
};

/// Its plan has all the items as one row.
template <bool Backward, RowHeads Heads>
struct Marked : Adjacent<Backward> {
  static constexpr bool is_marked = true;
  template <int Threads, int Length, bool>
  using RowsOfTile = MarkedRows<Threads, Length>;

  Heads heads;

  /// The marks take their share of the bytes. Half as many are best, since tiles seldom wait for many others.
  template <class Image>
  __device__ int prefetch(const Image& image, const Tile& tile, int bytes) const {
    constexpr int with_marks = Image::item_bytes + sizeof(ValueOf<decltype(heads.marks)>);
    return Adjacent<Backward>::prefetch(image, tile, bytes / 2 / with_marks * Image::item_bytes);
  }
};

}  // namespace rowbench::detail
