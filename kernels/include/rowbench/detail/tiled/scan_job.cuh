#pragma once

#include <rowbench/detail/core/scan_types.cuh>
#include <rowbench/detail/memory/scan_images.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

/// The row engine's job for a scan.
template <class In, class Out, class Op, class Init, class Placement = Adjacent<>>
struct ScanJob {
  using View = ScanView<Init>;
  using Total = TotalOfScan<In, Out, Op, Init>;
  using Images = ScanImages<In, Out, ResultOfScan<In, Out, Op, Init>>;
  using Image = typename Images::Image;

  static constexpr Tuning tuning = Placement::tuned(scan_tuning, sizeof(Total));
  static constexpr TileNeeds needs{tuning, Images::item_bytes, Image::narrowest_bytes, sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int slot_bytes = Seeded<Init> ? sizeof(Words<Total>) : 0;

  using Tree = SpacedCarryTree<cuda::std::conditional_t<Placement::is_marked, SinceHead<Total>, Total>>;
  using Prefix = BlockPrefix<Total, ClosedOp<Total, Op>, shape.threads>;
  using OwnSlice = Slice<shape.items_per_thread>;
  struct Shared {
    typename Images::template Shared<shape.capacity()> results;
    typename Prefix::Shared prefix;
    typename Tree::Shared tree;
  };

  struct Rest {};

  In in;
  Out out;
  ClosedOp<Total, Op> op;
  Init init;
  int store_piece;  ///< In bytes, or 0 to store a tile whole.
  Placement placement;

  /// Totals each slice, then the slices before it, then the tiles before those, and walks the slice again.
  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte* slots, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const Tree& tree) const {
    rows.mark();
    note_seeds(slots, rows);
    const OwnSlice slice = rows.own_slice();
    const Prefix prefix(shared.prefix, tail_total(placement.in_order(image, tile), slice), slice.heads != 0,
                        ceil_div(tile.count, shape.items_per_thread), op);
    const Partial<Total> carry = exchange(shared, tile.link, prefix, tree);
    write_results(shared.results, slots, image, tile, rows, slice, [&] { return prefix.before(carry); });
    return {};
  }

  /// `before()` is the total of the row's items before the slice, if it has any.
  __device__ void write_results(auto& shared, std::byte* slots, const Image& image, const auto& tile,
                                const auto& rows, const OwnSlice& slice, auto before) const {
    const auto window = placement.window(tile);
    const auto results =
        Images::results(shared, image, out + window.begin, placement.lead(tile, shape.items_per_thread));
    if (slice.items != 0) {
      const auto items = placement.in_order(image, tile);
      const Partial<Total> earlier = has_bit(slice.heads, 0) ? Partial<Total>{} : before();
      if constexpr (Seeded<Init>) {
        scan_from_seeds(items, placement.in_order(results, tile), slice, earlier,
                        RowSlots<Total>(slots, rows.lane()).from(rows.ends_up_to(slice.start)));
      } else {
        scan_slice(items, placement.in_order(results, tile), slice, earlier);
      }
    }
    Images::store(results, out + window.begin, window.extent, store_piece);
  }

  /// They can be read after the next barrier.
  __device__ void note_seeds(std::byte* slots, const auto& rows) const {
    if constexpr (Seeded<Init>) {
      const RowSlots<Total> seeds(slots, rows.lane());
      rows.for_each_present(rows.lane(), [&](int row, int, int rank) {
        seeds[rank] = Words<Total>::of(detail::convert<Total>(init(rows.in_column(rows.number_of(row)))));
      });
    }
  }

  __device__ void finish(Shared&, Rest, const Rows&, const Tree&) const {}

  /// Gives the tile's total to the tree, and returns the carry into the tile.
  __device__ Partial<Total> exchange(Shared& shared, TileLink link, const Prefix& prefix,
                                     const Tree& tree) const {
    if constexpr (Placement::is_marked) {
      return detail::exchange_since_head(shared.tree, tree, link, prefix, op);
    } else {
      return tree.take(shared.tree, link, tree.give(link, [&] { return prefix.total(); }), true, op);
    }
  }

  /// The total of a slice's items since its last row start.
  __device__ Total tail_total(const auto& image, const OwnSlice& slice) const {
    if (slice.items == 0) return blank<Total>();
    const int first = highest_bit(slice.heads | 1);
    return op.total_of(View::term(image.get(slice.start + first)), [&](auto visit) {
      if constexpr (HasWatched<Total>) {  // Unrolled twice, it would spill.
        detail::for_each_in_order(
            first + 1, highest_bit(slice.items) + 1, [&](int j) { return image.get(slice.start + j); },
            [&](int, const auto& value) { visit(View::term(value)); });
      } else {
        const auto rest = opaque(slice.items >> first >> 1 << first << 1);
        slice.template for_each<1>(image, [&](int j, const auto& value) {
          if (has_bit(rest, j)) visit(View::term(value));
        });
      }
    });
  }

  __device__ void scan_slice(const auto& image, const auto& results, const OwnSlice& slice,
                             const Partial<Total>& before) const {
    if constexpr (std::same_as<Init, Inclusive>) {
      Total total = before.value;
      const auto joins = opaque(slice.items & ~slice.heads);
      slice.for_each(image, [&](int j, const auto& value) {
        total = op.extend(total, value, has_bit(joins, j));
        results.set(slice.start + j, total);
      });
    } else {
      const Total first = detail::convert<Total>(init);
      Total total = before.after(first, op).value;
      const auto joins = opaque(slice.items & ~slice.ends);
      slice.for_each(image, [&](int j, const auto& value) {
        results.set(slice.start + j, View::result(total, value, !has_bit(joins, j)));
        total = has_bit(joins, j) ? op.extend(total, View::term(value)) : first;
      });
    }
  }

  __device__ void scan_from_seeds(const auto& image, const auto& results, const OwnSlice& slice,
                                  const Partial<Total>& before, RowSlots<Total> seeds) const {
    Total total = before.after(seeds[0].value(), op).value;
    const auto exist = opaque(slice.items), ends = opaque(slice.ends);
    slice.for_each(image, [&](int j, const auto& value) {
      results.set(slice.start + j, total = op.extend(total, value, has_bit(exist, j)));
      if (has_bit(ends, j)) total = (seeds = seeds.from(1))[0].value();
    });
  }
};

}  // namespace rowbench::detail
