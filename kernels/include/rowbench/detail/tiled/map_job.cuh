#pragma once

#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/memory/scan_images.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

/// The row engine's job for `transform_rows`. It notes where each row of the tile begins, and then maps the
/// items. Nothing passes between tiles.
template <class In, class Out, class Function>
struct MapJob {
  /// The host cannot ask what a device function returns, so results wait in shared memory only for pointers.
  using Staged = cuda::std::conditional_t<is_in_memory<Out>, Out, In>;
  using Images = ScanImages<In, Staged, ValueOf<Staged>>;
  using Image = typename Images::Image;

  /// Both counted from the tile's first.
  struct alignas(4) RowPlace {
    std::uint16_t row, begin;
  };

  static constexpr Tuning tuning = map_tuning;
  static constexpr TileNeeds needs{tuning, Images::item_bytes, Image::narrowest_bytes, Image::item_bytes};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = sizeof(RowPlace);

  using Tree = CarryTree<int>;
  using Shared = typename Images::template Shared<shape.capacity()>;
  struct Rest {};

  In in;
  Out out;
  Rows all_rows;
  mutable Function function;
  Adjacent<> placement{all_rows.items()};

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const Tree&) const {
    const std::int64_t earlier_columns =
        tile.link.takes_carry() ? tile.begin - all_rows.begin(tile.first_row) : 0;
    auto* const places = reinterpret_cast<RowPlace*>(slots);
    rows.mark();
    rows.for_each_present(rows.lane(), [&](int row, int begin, int rank) {
      places[rank] = {static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(begin)};
    });
    __syncthreads();

    const auto result_of = [&](int i, RowPlace place) {
      return call(tile.first_row + place.row, i - place.begin + (place.row == 0 ? earlier_columns : 0),
                  image.get(i));
    };
    const Out origin = out + tile.begin;
    if constexpr (is_in_memory<Out>) {
      const auto results = Images::results(shared, image, origin);
      map_slice(results, tile, rows, places, result_of);
      Images::store(results, origin, tile.count, 0);
    } else {
      detail::for_each_in_batches(
          tile.count, [&](int i) { return result_of(i, places[rows.ends_up_to(i)]); },
          [&](int i, const auto& result) { detail::write_item(origin, i, result); });
    }
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}

  /// The slices' first steps touch all of the tile's rows, so what the function reads for them arrives
  /// together.
  template <class RowsOfTile>
  __device__ static void map_slice(const auto& results, const Tile& tile, const RowsOfTile& rows,
                                   const RowPlace* places, auto result_of) {
    const auto slice = rows.own_slice();
    const RowPlace* place = places + rows.ends_up_to(slice.start);
    auto ends = slice.ends;
    const auto make = [&](int i) {
      const RowPlace own = *place;
      place += ends & 1;
      ends >>= 1;
      return result_of(i, own);
    };
    detail::for_each_in_order(slice.start, lesser(slice.start + shape.items_per_thread, tile.count), make,
                              [&](int i, const auto& result) { results.set(i, result); });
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
