#pragma once

#include <rowbench/detail/core/normalizations.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

/// The row engine's job for `reduce_then_transform`. `Reducer` is any job of a reduction. A summary of each
/// row's total goes to a slot, and the threads then map their slices with those.
template <class Reducer, class Summarize, class Function>
struct NormalizeJob : Reducer {
  using Total = typename Reducer::Total;
  using Image = typename Reducer::Image;
  using Out = decltype(Reducer::out);
  using Summary = Words<Total>;
  using Tree = HoldingTree<typename Reducer::Tree>;
  using Shared = typename Reducer::Shared;
  struct Rest {};

  static constexpr Tuning tuning = holding(Reducer::tuning);
  static constexpr int slot_bytes = sizeof(Summary);
  /// Whether the results can take the place of the first input, and be stored from there.
  static constexpr bool overlays = std::same_as<Out, decltype(std::declval<Image>().first_array())>;

  mutable Summarize summarize;
  mutable Function function;
  int store_piece;  ///< As in ScanJob.

  template <class Piece, class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const Image& image, const Piece& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    const auto lane = rows.lane();
    const RowSlots<Total> summaries(slots, lane);
    if (tile.ended_rows > 0 || !tree.is_second_launch) {
      this->reduce(shared, slots, image, tile, rows, tree, [&](int row, const auto& total) {
        const auto [begin, end] = rows.part_of(row);
        if (begin == end) return;
        const bool spans = row == 0 && tile.link.takes_carry();
        const std::int64_t length = spans ? tile.begin + end - rows.begin_of(tile.first_row) : end - begin;
        const Total summary = detail::convert<Total>(summarize(total, length));
        if (spans) tree.summary(rows.in_column(tile.link.open_since)).fill(summary);
        summaries[rows.ends_up_to(begin)] = Summary::of(summary);
      });
    }
    const bool awaits = tile.link.gives_carry() && lane.exists && lane.group == 0;
    const bool is_too_far =
        awaits && rows.begin_of(tile.first_row + tile.ended_rows + 1) - tile.begin - tile.count > tree.reach;
    if (awaits && !is_too_far) {
      summaries[rows.ends_up_to(tile.count - 1)] =
          Summary::of(tree.summary(rows.in_column(tile.link.next_open_since)).await(holding_pause_ns));
    }
    if (!__syncthreads_or(is_too_far)) {
      map(image, tile, rows, summaries);
    } else if (threadIdx.x == 0) {
      tree.defer(tile.number());
    }
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}

  template <class Piece, class RowsOfTile>
  __device__ void map(const Image& image, const Piece& tile, const RowsOfTile& rows,
                      const RowSlots<Total>& summaries) const {
    const auto window = this->placement.window(tile);
    const auto items = this->placement.in_order(image, tile);
    const Out origin = this->out + window.begin;
    if constexpr (overlays) {
      const TileImage<Out> results(image.first_array(), origin);
      const auto in_order = this->placement.in_order(results, tile);
      // The padding is mapped as the last item is, since calls under a test would not overlap.
      constexpr bool pads = std::same_as<decltype(items), const Image>;
      if constexpr (pads) detail::pad_last_slice<Reducer::shape.items_per_thread>(image, tile.count);
      if (const auto slice = rows.own_slice(); slice.items != 0) {
        RowSlots<Total> next = summaries.from(rows.ends_up_to(slice.start));
        Summary summary = next[0];
        slice.for_each_marked(items, slice.ends & slice.items >> 1, [&](int j, const auto& value, bool ends) {
          if (pads || has_bit(slice.items, j))
            in_order.set(slice.start + j, detail::with_summary(function, value, summary.value()));
          if (ends) summary = (next = next.from(1))[0];
        });
      }
      async_copy::fence_and_sync();
      results.store(window.extent, store_piece);
      async_copy::await_stores();
    } else {
      const auto lane = rows.lane();
#pragma unroll 4
      for (int i = lane.exists ? lane.group : tile.count; i < tile.count; i += lane.groups) {
        detail::write_item(
            origin, window.place_of(i * lane.across + lane.column),
            detail::with_summary(function, items.get(i), summaries[rows.ends_up_to(i)].value()));
      }
    }
  }
};

}  // namespace rowbench::detail
