#pragma once

#include <rowbench/detail/columns/column_engine.cuh>
#include <rowbench/detail/core/reductions.cuh>

namespace rowbench::detail {

/// The column engine's job for a reduction. A position is a line.
template <class In, class Out, ReductionOf<ValueOf<In>> Reduction>
struct ColumnReduceJob : Reduction {
  using Total = typename Reduction::Total;
  using Carried = typename Reduction::Carried;
  using Image = TileImage<In>;
  using Work = ColumnWork<Image, Carried>;
  static_assert(sizeof(Total) <= sizeof(Carried), "they share the cells of a GroupScan");

  static constexpr Tuning tuning = column_reduce_tuning;
  static constexpr TileNeeds needs =
      column_needs(tuning, Image::item_bytes, Image::narrowest_bytes, sizeof(Carried));
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int capacity = column_room(shape, Image::narrowest_bytes).padded_capacity();
  static constexpr bool carries_last = true, backward = false, overlaps = false;
  static constexpr int overlap = 0;

  struct Shared {};
  using OwnSlice = ColumnSlice<shape.items_per_thread>;

  /// A slice's part of the first row that ends in it, and of its last row.
  struct Ends {
    Partial<Total> first;
    Total last = blank<Total>();
  };

  In in;
  Out out;

  __device__ void fold(Shared&, const Work& work) const {
    const Axis& axis = work.plan.axis();
    ColumnLane lane(work.plan.width(), shape.threads, work.lines.width);
    do {
      const OwnSlice slice(lane, work.tile, work.lines.pitch, backward);
      const std::int64_t row = work.share.first_row + static_cast<unsigned>(slice.start) / work.tile.period;
      const Out results = out + (row * axis.inner + work.share.column + lane.column);
      const Ends ends = walk(work, slice, results);
      const Partial<Carried> whole = complete_first(work, lane, slice, ends);
      if (whole.present) detail::write_item(results, 0, this->close(whole.value, row * axis.length));
    } while (lane.advance(work.lines.width));
  }

  /// Writes the result of each row that ends in the slice, but for the first.
  __device__ Ends walk(const Work& work, const OwnSlice& slice, const Out& results) const {
    const auto term = [&](const auto& value, int line) { return this->term(value, slice.start + line); };
    std::int64_t place = 0;
    Ends ends;
    slice.for_each_row(work.tile, [&](int first, int end, bool ends_row) {
      ends.last = slice.fold(work.image, first, end, term, this->op);
      if (first == 0) {
        ends.first = {ends.last, ends_row};
      } else if (ends_row) {
        detail::write_item(results, place += work.plan.axis().inner,
                           this->close(ends.last, slice.start + first));
      }
    });
    return ends;
  }

  /// The total of the first row that ends in the slice, if one does. Called by the whole block.
  __device__ Partial<Carried> complete_first(const Work& work, const ColumnLane& lane, const OwnSlice& slice,
                                             Ends ends) const {
    const ColumnTile& tile = work.tile;
    Partial<Carried> carry;
    if (!work.is_solitary(shape.items_per_thread)) {
      const GroupScan<Total> groups(work.cells, lane, ceil_div(tile.lines, shape.items_per_thread), ends.last,
                                    slice.reach(lane, tile), this->op);
      if (ends.first.present && slice.behind > 0) ends.first = ends.first.after(groups.above(), this->op);
      if (!work.plan.has_whole_rows()) {
        const Carried total = lane.exists ? this->carried(groups.last(), tile.first_line) : carry.value;
        carry = work.carry.exchange(lane, tile, total, tile.period == tile.lines, this->op);
      }
    }
    if (!ends.first.present) return {};
    return carry.then(this->carried(ends.first.value, tile.first_line), this->op);
  }
};

}  // namespace rowbench::detail
