// The jobs of the canonical order: the row engine's, and those along a middle axis.
#pragma once

#include <rowbench/detail/canonical/canonical_columns.cuh>
#include <rowbench/detail/canonical/canonical_fold.cuh>
#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/core/rounded.hpp>
#include <rowbench/detail/core/scan_types.cuh>
#include <rowbench/detail/memory/scan_images.cuh>

namespace rowbench::detail {

/// It leaves room for so many bytes for each group.
constexpr Tuning in_sections(Tuning tuning, int group_bytes = 0, int item_bytes = 1) {
  tuning.tile_bytes -= tuning.tile_bytes * group_bytes / (radix * item_bytes + group_bytes);
  tuning.grain = section_items;
  tuning.loops = false;
  return tuning;
}

template <class In, class Out, class Op, class Init, class Placement>
struct CanonicalScanJob {
  static constexpr bool inclusive = cuda::std::is_same_v<Init, Inclusive>;
  using Total = TotalOfScan<In, Out, Op, Init>;
  using Tree = CarryTree<Total>;
  using Images = ScanImages<In, Out, Total>;
  using Image = typename Images::Image;

  static constexpr Tuning tuning = in_sections(scan_tuning);
  static constexpr TileNeeds needs{tuning, Images::item_bytes + TileTotals<Image, Total>::own_bytes,
                                   Image::narrowest_bytes, sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = 0;

  using Items = cuda::std::conditional_t<Placement::backward, Mirrored<Image>, Image>;
  using Totals = TileTotals<Items, Total>;
  using FoldShared = CanonicalShared<Total, ClosedOp<Total, Op>, shape.threads, shape.items_per_thread,
                                     shape.capacity() * Totals::own_bytes>;
  using Fold = CanonicalFold<FoldShared, Items, Totals, ClosedOp<Total, Op>, false>;
  struct Shared {
    typename Images::template Shared<shape.capacity()> results;
    FoldShared fold;
  };
  struct Rest {};

  In in;
  Out out;
  ClosedOp<Total, Op> op;
  Init init;
  int store_piece;
  Placement placement;

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte*, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    if (tile.count == 0) return {};
    rows.mark();
    const auto slice = rows.own_slice();
    const Items items = placement.in_order(image, tile);
    const Fold folding(shared.fold, items, {items, shared.fold.totals}, tile, op);
    folding.run(rows, slice, tree, [](const auto& value) { return detail::convert<PlainOf<Total>>(value); });

    const auto window = placement.window(tile);
    const auto results = Images::results(shared.results, image, out + window.begin,
                                         placement.lead(tile, shape.items_per_thread));
    const auto in_order = placement.in_order(results, tile);
    if constexpr (!inclusive) {
      shift(folding, slice, in_order);
    } else if constexpr (TileTotals<Image, Total>::own_bytes > 0 || !Images::overlays) {
#pragma unroll 4
      for (int i = threadIdx.x; i < tile.count; i += shape.threads) in_order.set(i, folding.totals().get(i));
    }
    Images::store(results, out + window.begin, window.extent, store_piece);
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}

  /// Gives each item `init` and the inclusive result before it.
  __device__ void shift(const Fold& folding, const auto& slice, const auto& results) const {
    const Total first = detail::convert<Total>(init);
    Total previous =
        slice.start == 0 || slice.items == 0 ? folding.before_tile() : folding.totals().get(slice.start - 1);
    __syncthreads();
    if (slice.items == 0) return;
    const auto joins = opaque(slice.items & ~slice.heads);
    slice.for_each(folding.totals(), [&](int j, const Total& total) {
      results.set(slice.start + j, has_bit(joins, j) ? op(first, previous) : first);
      previous = total;
    });
  }
};

template <class T>
__device__ T rounded_fields(const T& value) {
  if constexpr (is_tuple<T>) {
    return cuda::std::apply([](const auto&... field) { return T(detail::rounded_fields(field)...); }, value);
  } else {
    return rowbench::rounded(value);
  }
}

template <class In, class Out, ReductionOf<ValueOf<In>> Reduction, class Placement, bool KeepsItems = false>
struct CanonicalReduceJob : Reduction {
  using Total = typename Reduction::Total;
  using Image = TileImage<In>;

  using Tree = CarryTree<Total>;
  static constexpr Tuning tuning =
      in_sections(reduce_tuning, KeepsItems ? sizeof(Total) : 0, Image::item_bytes);
  static constexpr int own_bytes = KeepsItems ? 0 : TileTotals<Image, Total>::own_bytes;
  static constexpr TileNeeds needs{tuning, Image::item_bytes + own_bytes, Image::narrowest_bytes,
                                   sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = 0;

  using Shared = CanonicalShared<Total, decltype(Reduction::op), shape.threads, shape.items_per_thread,
                                 KeepsItems ? shape.capacity() / radix * sizeof(Words<Total>)
                                            : shape.capacity() * own_bytes>;
  struct Rest {};

  In in;
  Out out;
  Placement placement;

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    reduce(shared, slots, image, tile, rows, tree,
           [&](int row, const auto& result) { detail::write_item(out + tile.first_row, row, result); });
    return {};
  }

  /// As ReduceJob's.
  template <class RowsOfTile>
  __device__ void reduce(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                         const RowsOfTile& rows, const Tree& tree, auto write) const {
    const auto totals = [&] {
      if constexpr (KeepsItems) {
        return GroupEndTotals<Total, RowsOfTile>{rows, reinterpret_cast<Words<Total>*>(slots),
                                                 reinterpret_cast<Words<Total>*>(shared.totals)};
      } else {
        return TileTotals<Image, Total>{image, shared.totals};
      }
    }();
    const CanonicalFold<Shared, Image, decltype(totals), decltype(Reduction::op), true> folding(
        shared, image, totals, tile, this->op);
    rows.mark();
    if (tile.count > 0)
      folding.run(rows, rows.own_slice(), tree,
                  [&](const auto& value) { return detail::rounded_fields(this->term(value, 0)); });
    rows.for_each_ended([&](int row, int begin, int end) {
      write(row, begin != end ? this->close(totals.get(end - 1), 0) : this->empty());
    });
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}
};

template <class In, class Out, class Op, class Init, bool Backward>
struct CanonicalColumnScanJob {
  using Total = TotalOfScan<In, Out, Op, Init>;
  static constexpr bool reduces = false, backward = Backward;

  In in;
  Out out;
  ClosedOp<Total, Op> op;
  Init init;

  __device__ static Total term(const ValueOf<In>& item) { return detail::convert<Total>(item); }

  /// Given an item's inclusive result, and that of the item before it.
  __device__ void write(std::int64_t place, const Total& result, const Partial<Total>& previous) const {
    if constexpr (cuda::std::is_same_v<Init, Inclusive>) {
      detail::write_item(out, place, detail::plain(result));
    } else {
      detail::write_item(out, place, detail::plain(previous.after(detail::convert<Total>(init), op).value));
    }
  }
};

template <class In, class Out, ReductionOf<ValueOf<In>> Reduction>
struct CanonicalColumnReduceJob : Reduction {
  using Total = typename Reduction::Total;
  static constexpr bool reduces = true, backward = false;

  In in;
  Out out;

  __device__ Total term(const ValueOf<In>& item) const {
    return detail::rounded_fields(Reduction::term(item, 0));
  }
  __device__ void write_row(std::int64_t row, const Total& total) const {
    detail::write_item(out, row, this->close(total, 0));
  }
};

}  // namespace rowbench::detail
