// The row engine's jobs for the canonical order.
#pragma once

#include <rowbench/detail/canonical/canonical_fold.cuh>
#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/core/scan_types.cuh>
#include <rowbench/detail/memory/scan_images.cuh>
#include <rowbench/rounded.hpp>

namespace rowbench::detail {

constexpr Tuning in_sections(Tuning tuning) {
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
  static constexpr TileNeeds needs{tuning, Images::item_bytes + bytes_for_totals<Image, Total>,
                                   Image::narrowest_bytes, sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = 0;

  using Fold = CanonicalFold<Image, Total, ClosedOp<Total, Op>, shape.threads, shape.items_per_thread, false>;
  struct Shared {
    typename Images::template Shared<shape.capacity()> results;
    typename Fold::Shared fold;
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
    const Fold folding(shared.fold, image, tile, op);
    folding.run(rows.all(), rows, slice, tree,
                [](const auto& value) { return detail::convert<Total>(value); });

    const auto window = placement.window(tile);
    const auto results = Images::results(shared.results, image, out + window.begin);
    if constexpr (!inclusive) {
      shift(folding, slice, results);
    } else if constexpr (bytes_for_totals<Image, Total> > 0 || !Images::overlays) {
#pragma unroll 4
      for (int i = threadIdx.x; i < tile.count; i += shape.threads) results.set(i, folding.totals().get(i));
    }
    Images::store(results, out + window.begin, window.extent, store_piece);
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}

  /// Gives each item `init` and the inclusive result before it.
  __device__ void shift(const Fold& folding, const auto& slice, const auto& results) const {
    const Total first = detail::convert<Total>(init);
    Total previous = slice.start == 0 ? folding.before_tile() : folding.totals().get(slice.start - 1);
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

template <class In, class Out, ReductionOf<ValueOf<In>> Reduction, class Placement>
struct CanonicalReduceJob : Reduction {
  using Total = typename Reduction::Total;
  using Image = TileImage<In>;

  using Tree = CarryTree<Total>;
  static constexpr Tuning tuning = in_sections(reduce_tuning);
  static constexpr TileNeeds needs{tuning, Image::item_bytes + bytes_for_totals<Image, Total>,
                                   Image::narrowest_bytes, sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = 0;

  using Fold =
      CanonicalFold<Image, Total, decltype(Reduction::op), shape.threads, shape.items_per_thread, true>;
  using Shared = typename Fold::Shared;
  struct Rest {};

  In in;
  Out out;
  Placement placement;

  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte*, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    const Fold folding(shared, image, tile, this->op);
    rows.mark();
    if (tile.count > 0)
      folding.run(rows.all(), rows, rows.own_slice(), tree,
                  [&](const auto& value) { return detail::rounded_fields(this->term(value, 0)); });
    const Out results = out + tile.first_row;
    rows.for_each_ended([&](int row, int begin, int end) {
      detail::write_item(results, row,
                         begin != end ? this->close(folding.totals().get(end - 1), 0) : this->empty());
    });
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}
};

}  // namespace rowbench::detail
