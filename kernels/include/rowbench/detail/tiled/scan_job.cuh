#pragma once

#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

/// In place of an exclusive scan's initial value.
struct Inclusive {};

template <class T>
concept Number = cuda::std::is_arithmetic_v<Widened<T>>;

/// Numbers accumulate in the common type of all that are named, so that bytes can be counted into ints;
/// tuples do so field by field. Any other type is taken as it is.
template <class T, class Other>
struct Promote {
  using Type = Widened<T>;
};
template <Number T, Number Other>
struct Promote<T, Other> {
  using Type = cuda::std::common_type_t<Widened<T>, Widened<Other>>;
};
template <class... Ts, class... Others>
requires(sizeof...(Ts) ==
         sizeof...(Others)) struct Promote<cuda::std::tuple<Ts...>, cuda::std::tuple<Others...>> {
  using Type = cuda::std::tuple<typename Promote<Ts, Others>::Type...>;
};

template <class In, class Out, class Init>
struct ScanTotal {
  using Seed = cuda::std::conditional_t<cuda::std::is_same_v<Init, Inclusive>, ValueOf<In>, Init>;
  using Type = typename Promote<typename Promote<Seed, ValueOf<In>>::Type, ValueOf<Out>>::Type;
};

/// The row engine's job for a scan.
template <class In, class Out, class Op, class Init>
struct ScanJob {
  static constexpr bool inclusive = cuda::std::is_same_v<Init, Inclusive>;
  using Total = typename Accumulation<Op, typename ScanTotal<In, Out, Init>::Type>::Total;
  using Image = TileImage<In>;
  using OutImage = TileImage<Out, Total>;

  /// Results replace their inputs in shared memory where the types allow, which doubles the tile: either as
  /// the output's own image, or as totals that the threads then write out one by one.
  static constexpr bool same_layout = cuda::std::is_same_v<typename Image::Layout, typename OutImage::Layout>;
  static constexpr bool keeps_totals = !same_layout && cuda::std::is_same_v<typename Image::Value, Total>;
  static constexpr bool overlays = same_layout || keeps_totals;
  static constexpr Tuning tuning = scan_tuning;
  static constexpr TileNeeds needs{tuning, Image::item_bytes + (overlays ? 0 : OutImage::item_bytes),
                                   Image::narrowest_bytes, sizeof(Total)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int capacity = shape.capacity();
  static constexpr int slot_bytes = 0;

  using Carried = Total;
  using Prefix = BlockPrefix<Total, ClosedOp<Total, Op>, shape.threads>;
  using OwnSlice = Slice<shape.items_per_thread>;
  struct Shared {
    alignas(overlays ? 1 : image_alignment) std::byte results[overlays ? 1 : OutImage::bytes_for(capacity)];
    typename Prefix::Shared prefix;
    typename CarryTree<Total>::Shared tree;
  };

  struct Rest {};

  In in;
  Out out;
  ClosedOp<Total, Op> op;
  Init init;
  int store_piece;  ///< In bytes, or 0 to store a tile whole.

  /// Totals each slice, then the slices before it, then the tiles before those, and walks the slice again.
  template <class RowsOfTile>
  __device__ Rest fold(Shared& shared, std::byte*, const Image& image, const Tile& tile,
                       const RowsOfTile& rows, const CarryTree<Total>& tree) const {
    const OwnSlice slice = rows.own_slice();
    const Prefix prefix(shared.prefix, tail_total(image, slice), slice.heads != 0,
                        ceil_div(tile.count, shape.items_per_thread), op);
    const Total given = tree.give(tile.link, [&] { return prefix.total(); });
    const Partial<Total> carry = tree.take(shared.tree, tile.link, given, true, op);

    const auto results = result_image(shared.results, image, out + tile.begin);
    if (slice.items != 0)
      scan_slice(image, results, slice, has_bit(slice.heads, 0) ? Partial<Total>{} : prefix.before(carry));
    store(results, tile);
    return {};
  }

  __device__ void finish(Shared&, Rest, const Rows&, const CarryTree<Total>&) const {}

  /// The total of a slice's items since its last row start.
  __device__ Total tail_total(const Image& image, const OwnSlice& slice) const {
    if (slice.items == 0) return blank<Total>();
    const int first = highest_bit(slice.heads | 1);
    Total total = detail::convert<Total>(image.get(slice.start + first));
    const auto rest = opaque(slice.items >> first >> 1 << first << 1);
    slice.template for_each<1>(image, [&](int j, const auto& value) {
      if (has_bit(rest, j)) total = op(total, detail::convert<Total>(value));
    });
    return total;
  }

  /// `before` is the total of the row's items before the slice.
  template <class Results>
  __device__ void scan_slice(const Image& image, const Results& results, const OwnSlice& slice,
                             const Partial<Total>& before) const {
    if constexpr (inclusive) {
      Total total = before.value;
      const auto joins = opaque(slice.items & ~slice.heads);
      slice.for_each(image, [&](int j, const auto& value) {
        total = has_bit(joins, j) ? op(total, detail::convert<Total>(value)) : detail::convert<Total>(value);
        results.set(slice.start + j, total);
      });
    } else {
      const Total first = detail::convert<Total>(init);
      Total total = before.after(first, op).value;
      const auto joins = opaque(slice.items & ~slice.ends);
      slice.for_each(image, [&](int j, const auto& value) {
        results.set(slice.start + j, total);
        total = has_bit(joins, j) ? op(total, detail::convert<Total>(value)) : first;
      });
    }
  }

  template <class Results>
  __device__ void store(const Results& results, const Tile& tile) const {
    if constexpr (keeps_totals) {
      __syncthreads();
#pragma unroll 4
      for (int i = threadIdx.x; i < tile.count; i += shape.threads)
        detail::write_item(out + tile.begin, i, results.get(i));
    } else {
      async_copy::fence_and_sync();
      results.store(tile.count, store_piece);
      async_copy::await_stores();
    }
  }

  __device__ static auto result_image(std::byte* memory, const Image& image, Out origin) {
    if constexpr (keeps_totals) {
      return image;
    } else if constexpr (same_layout) {
      return OutImage(image.layout(), origin);
    } else {
      return OutImage(memory, capacity, origin);
    }
  }
};

template <class In, class Out, class Op, class Init>
cudaError_t scan(In in, Out out, const Rows& rows, Init init, Op op, const Execution& execution,
                 const DeviceLimits& device = DeviceLimits::current()) {
  if constexpr (has_no_stream<Init, Op>()) {
    using Job = ScanJob<Unwrapped<In>, Unwrapped<Out>, Op, Init>;
    const bool is_large =
        rows.items() > std::int64_t{least_l2s_for_pieces} * device.l2_bytes / Job::OutImage::item_bytes;
    return detail::launch_rows(Job{detail::unwrap(in),
                                   detail::unwrap(out),
                                   {op},
                                   init,
                                   is_large && !rows.ragged() ? store_piece_bytes : 0},
                               rows, device, execution);
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace rowbench::detail
