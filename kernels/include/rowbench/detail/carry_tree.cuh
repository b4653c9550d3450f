// Passes running totals between the tiles of one launch. carry_index.hpp gives the tree's shape.
#pragma once

#include <cuda/atomic>

#include <rowbench/detail/carry_index.hpp>
#include <rowbench/detail/tile_plan.hpp>
#include <rowbench/detail/values.cuh>

namespace rowbench::detail {

/// 32 bits of a value under a flag that says they are there. Each cell is read and written in one relaxed
/// atomic access and vouches for itself, so a value of any size needs no fence.
using CarryCell = unsigned long long;

template <class T>
class CarryTree {
 public:
  struct Shared {
    Words<T> level_total[carry_index::max_levels];
  };

  static std::int64_t cells_for(int tiles) {
    return carry_index::level_start(tiles, carry_index::max_levels) * Words<T>::count;
  }

  /// `cells` must be zero before any tile gives; null where each row stays with one block.
  CarryTree(CarryCell* cells, int tiles) : cells_(cells), tiles_(tiles) {}

  /// Publishes what later tiles need of this one alone. `own_total()` is the tile's total since its last row
  /// start. Called by the whole block, which must pass the result to `take`.
  template <class OwnTotal>
  __device__ T give(TileLink link, OwnTotal own_total) const {
    if (threadIdx.x != 0 || !link.gives_carry()) return blank<T>();
    const T total = own_total();
    if (cells_ == nullptr) return total;
    const int top = link.passes_carry() ? 0 : carry_index::highest_closed_level(link.index);
#pragma unroll 1
    for (int level = 0; level <= top; ++level) publish(level, link.index, total);
    return total;
  }

  /// Returns the carry into the tile, if that is `wanted`. Called by the whole block.
  template <class Op>
  __device__ Partial<T> take(Shared& shared, TileLink link, const T& given, bool wanted, Op op) const {
    if (cells_ == nullptr) return take_within_block(shared, link, given, op);
    const int owed = levels_owed(link);
    if (!link.takes_carry() || !(wanted || owed > 0)) return {};

    // Each level has its own warp. The next tiles are already waiting for level 1, so it does not wait for
    // the rest.
    const int levels = carry_index::levels_between(link.open_since, link.index);
#pragma unroll 1
    for (int level = warp_index(); level < levels; level += blockDim.x / warp_size) {
      const T sum = gather(level, carry_index::span_of(link.open_since, link.index, level), op);
      if (lane_index() == 0) shared.level_total[level] = Words<T>::of(sum);
      if (threadIdx.x == 0 && level == 0 && owed > 0) publish(1, link.index, op(sum, given));
    }
    __syncthreads();

    Partial<T> carry;
#pragma unroll 1
    for (int level = 0; level < greater(levels, owed); ++level) {
      if (carry_index::span_of(link.open_since, link.index, level).count > 0) {
        carry = carry.after(shared.level_total[level].value(), op);
      }
      if (threadIdx.x == 0 && level > 0 && level < owed)
        publish(level + 1, link.index, op(carry.value, given));
    }
    return carry;
  }

 private:
  using AtomicCell = cuda::atomic_ref<CarryCell, cuda::thread_scope_device>;
  static constexpr CarryCell filled = CarryCell{1} << 32;

  /// The levels whose entries this tile closes, and which include part of its carry.
  __device__ static int levels_owed(TileLink link) {
    return link.passes_carry() ? carry_index::highest_closed_level(link.index) : 0;
  }

  /// For a block that takes the tiles of a row in turn, with a barrier after each.
  template <class Op>
  __device__ static Partial<T> take_within_block(Shared& shared, TileLink link, const T& given, Op op) {
    Partial<T> carry;
    if (link.takes_carry()) carry = {shared.level_total[link.index % 2].value(), true};
    if (threadIdx.x == 0 && link.gives_carry())
      shared.level_total[1 - link.index % 2] = Words<T>::of(carry.then(given, op).value);
    return carry;
  }

  __device__ CarryCell* cells_of(int level, int entry) const {
    return cells_ + (carry_index::level_start(tiles_, level) + entry) * Words<T>::count;
  }

  __device__ void publish(int level, int tile, const T& value) const {
    CarryCell* cell = cells_of(level, carry_index::entry_of(tile, level));
#pragma unroll
    for (const unsigned word : Words<T>::of(value).word)
      AtomicCell(*cell++).store(filled | word, cuda::memory_order_relaxed);
  }

  __device__ T await(int level, int entry) const {
    CarryCell* cells = cells_of(level, entry);
    for (;;) {
      Words<T> words;
      CarryCell all = filled;
#pragma unroll
      for (int i = 0; i < Words<T>::count; ++i) {
        const CarryCell cell = AtomicCell(cells[i]).load(cuda::memory_order_relaxed);
        words.word[i] = static_cast<unsigned>(cell);
        all &= cell;
      }
      if (all != 0) return words.value();
    }
  }

  /// Lane 0 gets the total of the span, combined in order.
  template <class Op>
  __device__ T gather(int level, carry_index::Span span, Op op) const {
    const int lane = lane_index();
    T sum = lane < span.count ? await(level, span.first + lane) : blank<T>();
#pragma unroll 1
    for (int distance = 1; distance < span.count; distance *= 2) {
      const T later = shuffle(sum, lane + distance);
      if (lane + distance < span.count) sum = op(sum, later);
    }
    return sum;
  }

  CarryCell* cells_;
  int tiles_;
};

}  // namespace rowbench::detail
