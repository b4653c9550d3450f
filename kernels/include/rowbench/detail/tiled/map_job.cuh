#pragma once

#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

/// The row engine's job for `transform_rows`. It notes where each row of the tile begins, and then maps the
/// items in any order. Nothing passes between tiles.
template <class In, class Out, class Function>
struct MapJob {
  using Image = TileImage<In>;

  /// Both counted from the tile's first.
  struct alignas(4) RowPlace {
    std::uint16_t row, begin;
  };

  static constexpr Tuning tuning = map_tuning;
  static constexpr TileNeeds needs{tuning, Image::item_bytes, Image::narrowest_bytes, Image::item_bytes};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = sizeof(RowPlace);

  using Carried = int;
  struct Shared {};
  struct Rest {};

  In in;
  Out out;
  Rows all_rows;
  mutable Function function;
  Adjacent<> placement{all_rows.items()};

  template <class RowsOfTile>
  __device__ Rest fold(Shared&, std::byte* slots, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const CarryTree<Carried>&) const {
    const std::int64_t earlier_columns =
        tile.link.takes_carry() ? tile.begin - all_rows.begin(tile.first_row) : 0;
    auto* const places = reinterpret_cast<RowPlace*>(slots);
    note_places(places, tile, rows);
    __syncthreads();
    const auto make = [&](int i) {
      const RowPlace place = places[rows.ends_up_to(i)];
      return call(tile.first_row + place.row, i - place.begin + (place.row == 0 ? earlier_columns : 0),
                  image.get(i));
    };
    const Out results = out + tile.begin;
    detail::for_each_in_batches(tile.count, make,
                                [&](int i, const auto& result) { detail::write_item(results, i, result); });
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const CarryTree<Carried>&) const {}

  /// One for each row that has items in the tile, in order.
  template <class RowsOfTile>
  __device__ void note_places(RowPlace* places, const Tile& tile, const RowsOfTile& rows) const {
    const auto note = [&](int row, int begin, int rank) {
      places[rank] = {static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(begin)};
    };
    rows.for_each_own(note, [](int) {});
    if (threadIdx.x != 0) return;
    if (tile.link.takes_carry()) note(0, 0, 0);
    if (tile.link.gives_carry() && tile.count > 0) {
      const std::int64_t begin = all_rows.begin(tile.first_row + tile.ended_rows) - tile.begin;
      note(tile.ended_rows, static_cast<int>(greater<std::int64_t>(begin, 0)),
           rows.ends_up_to(tile.count - 1));
    }
  }

  template <class Value>
  __device__ auto call(std::int64_t row, std::int64_t column, const Value& value) const {
    if constexpr (is_tuple<Value> &&
                  !cuda::std::is_invocable_v<Function&, std::int64_t, std::int64_t, const Value&>) {
      return cuda::std::apply([&](const auto&... field) { return function(row, column, field...); }, value);
    } else {
      return function(row, column, value);
    }
  }
};

}  // namespace rowbench::detail
