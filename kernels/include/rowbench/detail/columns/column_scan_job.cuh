#pragma once

#include <rowbench/detail/columns/column_engine.cuh>
#include <rowbench/detail/columns/strip_overlap.cuh>
#include <rowbench/detail/core/scan_types.cuh>
#include <rowbench/detail/memory/scan_images.cuh>

namespace rowbench::detail {

/// The column engine's job for a scan.
template <class In, class Out, class Op, class Init>
struct ColumnScanJob {
  using Total = TotalOfScan<In, Out, Op, Init>;
  using Carried = Total;
  using View = ScanView<Init>;
  using Images = ScanImages<In, Out, ResultOfScan<In, Out, Op, Init>>;
  using Image = typename Images::Image;
  using Work = ColumnWork<Image, Carried>;

  static constexpr Tuning tuning = column_scan_tuning;
  static constexpr TileNeeds needs =
      column_needs(tuning, Images::item_bytes, Image::narrowest_bytes, sizeof(Total));
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int capacity = column_room(shape, Image::narrowest_bytes).padded_capacity();
  static constexpr bool carries_last = false;
  static constexpr int overlap = StripOverlap<In, Out, Images>::items;

  using Shared = typename Images::template Shared<capacity>;
  using OwnSlice = ColumnSlice<shape.items_per_thread>;

  In in;
  Out out;
  ClosedOp<Total, Op> op;
  Init init;
  bool backward;
  bool overlaps = StripOverlap<In, Out, Images>::is_safe(in, out);

  __device__ void fold(Shared& shared, const Work& work) const {
    const auto results = Images::results(shared, work.image, out + work.begin);
    ColumnLane lane(work.plan.width(), shape.threads, work.lines.width);
    do {
      const OwnSlice slice(lane, work.tile, work.lines.pitch, backward);
      const Partial<Total> before =
          work.is_solitary(shape.items_per_thread) ? Partial<Total>{} : total_before(work, lane, slice);
      scan_slice(work, results, lane, slice, before);
    } while (lane.advance(work.lines.width));
    Images::store(results, out + work.begin, work.lines, 0);
  }

  /// Of the row's items before the slice: in the groups above, and in the tiles before.
  __device__ Partial<Total> total_before(const Work& work, const ColumnLane& lane,
                                         const OwnSlice& slice) const {
    Total tail = blank<Total>();
    if (slice.count > 0) {
      const int first = greater(slice.last_head(work.tile) - slice.start, 0);
      tail = op.total_of(View::term(work.image.get(slice.place(first))), [&](auto visit) {
        slice.for_each(work.image, first + 1, slice.count,
                       [&](int, const auto& value) { visit(View::term(value)); });
      });
    }
    const GroupScan<Total> groups(work.cells, lane, ceil_div(work.tile.lines, shape.items_per_thread), tail,
                                  slice.reach(lane, work.tile), op);
    Partial<Total> before;
    if (slice.count > 0 && slice.behind > 0) before = {groups.above(), true};
    if (work.plan.has_whole_rows()) return before;
    const Partial<Total> carry =
        work.carry.exchange(lane, work.tile, lane.exists ? groups.last() : tail, true, op);
    return carry.present ? before.after(carry.value, op) : before;
  }

  __device__ void scan_slice(const Work& work, const auto& results, const ColumnLane& lane,
                             const OwnSlice& slice, Partial<Total> before) const {
    slice.for_each_row(work.tile, [&](int first, int end, bool ends_row) {
      if constexpr (Seeded<Init>) {
        const std::int64_t row = work.share.first_row + (slice.start + first) / work.tile.period;
        const Axis& axis = work.plan.axis();
        const auto seed =
            init((backward ? axis.outer - 1 - row : row) * axis.inner + work.share.column + lane.column);
        before = before.after(detail::convert<Total>(seed), op);
      }
      if constexpr (std::derived_from<Init, Inclusive>) {
        Total total = before.then(detail::convert<Total>(work.image.get(slice.place(first))), op).value;
        results.set(slice.place(first), total);
        slice.for_each(work.image, first + 1, end, [&](int line, const auto& value) {
          results.set(slice.place(line), total = op.extend(total, value));
        });
      } else {
        Total total = before.after(detail::convert<Total>(init), op).value;
        slice.for_each(work.image, first, end - 1, [&](int line, const auto& value) {
          results.set(slice.place(line), View::result(total, value, false));
          total = op.extend(total, View::term(value));
        });
        results.set(slice.place(end - 1),
                    View::result(total, work.image.get(slice.place(end - 1)), ends_row));
      }
      before.present = false;
    });
  }
};

}  // namespace rowbench::detail
