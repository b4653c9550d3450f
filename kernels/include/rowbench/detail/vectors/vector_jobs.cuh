// The row engine's jobs for rows of vectors. They join their slices down each column.
#pragma once

#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/tiled/scan_job.cuh>
#include <rowbench/detail/vectors/vector_placement.cuh>
#include <rowbench/detail/vectors/vector_tree.cuh>

namespace rowbench::detail {

template <class T>
struct ColumnTotals {
  Partial<T> above;  ///< Of the row's lines in the tile before the slice.
  T last;            ///< Of the column since its last row start.

  /// `tail` is the same of the slice. A block barrier.
  template <int Length, class Op>
  __device__ static ColumnTotals of(void* cells, const VectorTile& tile, const auto& rows,
                                    const Slice<Length>& slice, const T& tail, Op op) {
    const ColumnLane lane = rows.lane();
    const GroupScan<T> groups(cells, lane, ceil_div(tile.count, Length), tail, rows.reach(slice), op);
    const bool joins = slice.items != 0 && lane.group > 0 && !has_bit(slice.heads, 0);
    return {{joins ? groups.above() : tail, joins}, lane.exists && tile.count > 0 ? groups.last() : tail};
  }
};

template <class In, class Out, class Op, class Init, bool Backward>
struct VectorScanJob : ScanJob<In, Out, Op, Init, Vectors<Backward>> {
  using Base = ScanJob<In, Out, Op, Init, Vectors<Backward>>;
  using Total = typename Base::Total;
  using Rest = typename Base::Rest;
  using Tree = VectorTree<Total>;
  struct Shared {
    typename Base::Images::template Shared<Base::shape.capacity()> results;
    Words<Total> cells[Base::shape.threads];
  };

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const typename Base::Image& image,
                       const VectorTile& tile, const RowsOfTile& rows, const Tree& tree) const {
    rows.mark();
    this->note_seeds(slots, rows);
    const auto slice = rows.own_slice();
    const Total tail = this->tail_total(this->placement.template in_order<Seeded<Init>>(image, tile), slice);
    const auto column = ColumnTotals<Total>::of(shared.cells, tile, rows, slice, tail, this->op);
    const Partial<Total> carry =
        tree.exchange(shared.cells, rows.lane(), tile, this->placement.inner, column.last, true, this->op);
    this->write_results(shared.results, slots, image, tile, rows, slice, [&] {
      const bool is_first_row = carry.present && rows.ends_up_to(slice.start) == 0;
      return is_first_row ? column.above.after(carry.value, this->op) : column.above;
    });
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}
};

template <class In, class Out, ReductionOf<ValueOf<In>> Reduction>
struct VectorReduceJob : Reduction {
  using Total = typename Reduction::Total;
  using Carried = typename Reduction::Carried;
  using Tree = VectorTree<Carried>;
  using Image = TileImage<In>;

  static constexpr Tuning tuning = for_vectors(reduce_tuning, sizeof(Carried));
  static constexpr TileNeeds needs{tuning, Image::item_bytes, Image::narrowest_bytes, sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = sizeof(Words<Total>);

  struct Shared {
    alignas(8) Words<Carried> cells[shape.threads];
  };
  struct Rest {};

  In in;
  Out out;
  Vectors<> placement;

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const Image& image, const VectorTile& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    reduce(shared, slots, image, tile, rows, tree, [&](int row, const auto& result) {
      detail::write_item(out, rows.in_column(tile.first_row + row), result);
    });
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}

  /// As ReduceJob's.
  template <class RowsOfTile>
  __device__ void reduce(Shared& shared, std::byte* slots, const Image& image, const VectorTile& tile,
                         const RowsOfTile& rows, const Tree& tree, auto write) const {
    rows.mark();
    const ColumnLane lane = rows.lane();
    const auto slice = rows.own_slice();
    const RowSlots<Total> totals(slots, lane),
        own = totals.from(slice.items != 0 ? rows.ends_up_to(slice.start) : 0);
    const Total tail = walk(placement.template in_order<true>(image, tile), slice, own);
    const auto column = ColumnTotals<Total>::of(shared.cells, tile, rows, slice, tail, this->op);
    if (slice.ends != 0 && column.above.present)
      own[0] = Words<Total>::of(this->op(column.above.value, own[0].value()));
    const Partial<Carried> carry =
        tree.exchange(shared.cells, lane, tile, placement.inner, this->carried(column.last, tile.begin),
                      tile.ended_rows > 0, this->op);
    if (tile.ended_rows == 0) return;
    __syncthreads();
    rows.for_each_own(
        lane, [&](int row, int begin, int rank) { write(row, this->close(totals[rank].value(), begin)); },
        [&](int row) { write(row, this->empty()); });
    if (lane.group == 0 && carry.present) {
      const Carried whole = this->op(carry.value, this->carried(totals[0].value(), tile.begin));
      write(0, this->close(whole, rows.begin_of(tile.first_row)));
    }
  }

  /// Stores the slice's total for each row that ends in it, and returns that since its last row start.
  __device__ Total walk(const auto& items, const auto& slice, RowSlots<Total> totals) const {
    Total total = blank<Total>();
    if (slice.items == 0) return total;
    const auto exist = opaque(slice.items), heads = opaque(slice.heads), ends = opaque(slice.ends);
    slice.for_each(items, [&](int j, const auto& value) {
      if (has_bit(exist, j))
        total = detail::with_item(this->op, total, this->term(value, slice.start + j),
                                  j == 0 || has_bit(heads, j));
      if (has_bit(ends, j)) totals[0] = Words<Total>::of(total), totals = totals.from(1);
    });
    return total;
  }
};

}  // namespace rowbench::detail
