#pragma once

#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

/// The row engine's job for a reduction. One walk leaves the total of each row that ends in the tile in
/// shared memory, and then the threads write one row each, empty rows among them.
template <class In, class Out, ReductionOf<ValueOf<In>> Reduction, class Placement = Adjacent<>>
struct ReduceJob : Reduction {
  using Total = typename Reduction::Total;
  using Carried = typename Reduction::Carried;
  using Tree = CarryTree<Carried>;
  using Image = TileImage<In>;
  using RowTotal = Words<Total>;

  static constexpr Tuning tuning = reduce_tuning;
  /// A few dozen totals are kept besides, which counts only if they are wide.
  static constexpr TileNeeds needs{tuning, Image::item_bytes + sizeof(Total) / 16, Image::narrowest_bytes,
                                   sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = sizeof(RowTotal);
  static constexpr int short_batch = shared_batch(Image::item_bytes, 4);

  using Prefix = BlockPrefix<Total, decltype(Reduction::op), shape.threads>;
  using OwnSlice = Slice<shape.items_per_thread>;
  /// Only a tile's first row can have begun in another, and the wait for that carry needs none of the tile's
  /// memory. In registers this would make them spill.
  struct WaitingRow {
    TileLink link;
    std::int64_t row;           ///< That row, if it ends here; or -1.
    Words<Carried> given, own;  ///< What the tile passed on, and its part of that row.
  };

  struct Shared {
    typename Prefix::Shared prefix;
    typename Tree::Shared tree;
    WaitingRow open;
  };

  struct Rest {
    bool has_open_row = false;
  };

  In in;
  Out out;
  Placement placement;

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    const auto write = [&](int row, const auto& result) {
      detail::write_item(out + tile.first_row, row, result);
    };
    if (!rows.are_short(short_row_items(sizeof(Total))))
      return fold_slices(shared, slots, image, tile, rows, tree, write);
    write_short_rows(image, rows, write);
    return {};
  }

  __device__ void finish(Shared& shared, Rest rest, const Rows& rows, const Tree& tree) const {
    close_open_row(shared, rest, tree, [&](std::int64_t row, const Carried& total) {
      detail::write_item(out, row, this->close(total, rows.begin(row)));
    });
  }

  /// Both steps at once, with `write(row, result)` for each row that ends in the tile, counted from its
  /// first. That may use the row's slot.
  template <class RowsOfTile>
  __device__ void reduce(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                         const RowsOfTile& rows, const Tree& tree, auto write) const {
    close_open_row(
        shared, fold_slices(shared, slots, image, tile, rows, tree, write), tree,
        [&](std::int64_t row, const Carried& total) { write(0, this->close(total, rows.begin_of(row))); });
  }

  template <class RowsOfTile>
  __device__ Rest fold_slices(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                              const RowsOfTile& rows, const Tree& tree, auto write) const {
    rows.mark();

    // Total each row's items in each slice, then add the slices before to the row that ends there first.
    auto* const totals = reinterpret_cast<RowTotal*>(slots);
    const OwnSlice slice = rows.own_slice();
    RowTotal* const own_totals = totals + rows.ends_up_to(slice.start);
    const Prefix prefix(shared.prefix, walk(image, tile, slice, own_totals), slice.heads != 0,
                        ceil_div(tile.count, shape.items_per_thread), this->op);
    const Carried given = tree.give(tile.link, [&] { return this->carried(prefix.total(), tile.begin); });
    if (threadIdx.x == 0)
      shared.open = {tile.link, tile.ended_rows > 0 ? tile.first_row : -1, Words<Carried>::of(given)};
    const Rest rest{tile.link.takes_carry() || tile.link.gives_carry()};
    if (tile.ended_rows == 0) return rest;
    if (slice.ends != 0 && !has_bit(slice.heads, 0))
      *own_totals = RowTotal::of(prefix.before({}).then(own_totals->value(), this->op).value);
    __syncthreads();
    rows.for_each_own(
        rows.lane(),
        [&](int row, int begin, int rank) { write(row, this->close(totals[rank].value(), begin)); },
        [&](int row) { write(row, this->empty()); });
    if (threadIdx.x == 0 && tile.link.takes_carry())
      shared.open.own = Words<Carried>::of(this->carried(totals->value(), tile.begin));
    return rest;
  }

  __device__ void close_open_row(Shared& shared, Rest rest, const Tree& tree, auto close) const {
    if (!rest.has_open_row) return;
    __syncthreads();
    const WaitingRow& open = shared.open;
    const Partial<Carried> carry =
        tree.take(shared.tree, open.link, open.given.value(), open.row >= 0, this->op);
    if (threadIdx.x == 0 && carry.present && open.row >= 0)
      close(open.row, this->op(carry.value, open.own.value()));
  }

  /// Stores the slice's total for each row that ends in it, and returns that since its last row start.
  __device__ Total walk(const Image& image, const Tile& tile, const OwnSlice& slice, RowTotal* totals) const {
    // The walk takes the padding for rows of their own. That spares it a test at every step, and the operator
    // never sees them.
    detail::pad_last_slice<shape.items_per_thread>(image, tile.count);
    if (slice.items == 0) return blank<Total>();
    const auto heads = opaque(slice.heads | ~slice.items);
    RowTotal* next = totals;
    Total total = this->term(image.get(slice.start), slice.start);
    const auto step = [&](int j, const auto& value, bool is_head) {
      const Total item = this->term(value, slice.start + j);
      if (is_head) *next++ = RowTotal::of(total);
      total = detail::with_item(this->op, total, item, is_head);
    };
    if constexpr (sizeof(Total) > 4 && sizeof(Total) >= 4 * Image::item_bytes) {  // Else it is slower.
      slice.template for_each_marked<1>(image, heads, step);
    } else {
      slice.template for_each<1>(image, [&](int j, const auto& value) { step(j, value, has_bit(heads, j)); });
    }
    constexpr int last = shape.items_per_thread - 1;
    if (has_bit(slice.ends, last)) *next = RowTotal::of(total);
    const int padding = slice.start + shape.items_per_thread - tile.count;
    return padding > 0 ? next[-padding].value() : total;
  }

  /// A thread totals each.
  template <class RowsOfTile>
  __device__ void write_short_rows(const Image& image, const RowsOfTile& rows, auto write) const {
    rows.for_each_ended([&](int row, int begin, int end) {
      if (begin == end) return write(row, this->empty());
      Total total = this->term(image.get(begin), begin);
#pragma unroll 1
      for (int first = begin + 1; first < end; first += short_batch) {
        Words<typename Image::Value> values[short_batch];
#pragma unroll
        for (int j = 0; j < short_batch; ++j) {
          if (j == 0 || first + j < end) values[j] = values[j].of(image.get(first + j));
        }
#pragma unroll
        for (int j = 0; j < short_batch; ++j) {
          if (j == 0 || first + j < end) total = this->op(total, this->term(values[j].value(), first + j));
        }
      }
      write(row, this->close(total, begin));
    });
  }
};

}  // namespace rowbench::detail
