// Passes running totals between the tiles of one launch: decoupled look-back, over a fixed tree so that the
// grouping is reproducible. A tile's carry is the total of its first row's items in earlier tiles.
// carry_index.hpp gives the tree's shape.
#pragma once

#include <rowbench/detail/memory/async_copy.cuh>
#include <rowbench/detail/schedule/carry_index.hpp>
#include <rowbench/detail/schedule/mailbox.cuh>
#include <rowbench/detail/schedule/tile_link.hpp>

namespace rowbench::detail {

template <class T, std::size_t EntryAlignment = alignof(Cell)>
class CarryTree {
 public:
  struct alignas(EntryAlignment) Entry : Mailbox<T> {};

  struct Shared {
    Words<T> part_total[carry_index::LookBack::most_parts];
    bool has_total[carry_index::LookBack::most_parts];
  };

  __host__ __device__ static std::int64_t entries_for(int tiles) {
    return carry_index::level_start(tiles, carry_index::max_levels);
  }

  /// With no entries, for a plan in which one block takes all the tiles of a row.
  CarryTree() = default;
  CarryTree(Entry* entries, int tiles) : entries_(entries), tiles_(tiles) {}

  /// Has `take` wait so long before it polls, unless later tiles are waiting for what it finds.
  void pause_for(int nanoseconds) { pause_ns_ = nanoseconds; }

  /// Called by the whole grid, before any tile gives.
  __device__ void clear() const { detail::clear_mailboxes(entries_, entries_for(tiles_)); }

  /// Asks L2 for a tile's entries, which a large input has pushed out since they were cleared.
  __device__ void prefetch(int tile) const {
    async_copy::prefetch_line(&entry(0, tile));
    if (carry_index::highest_closed_level(tile) > 0)
      async_copy::prefetch_line(&entry(1, carry_index::entry_of(tile, 1)));
  }

  /// Publishes what later tiles need of this one alone. `own_total()` is the tile's total since its last row
  /// start. Called by the whole block, which must pass the result to `take`.
  template <class OwnTotal>
  __device__ T give(TileLink link, OwnTotal own_total) const {
    if (threadIdx.x != 0 || !link.gives_carry()) return blank<T>();
    const T total = own_total();
    if (entries_ == nullptr) return total;
    const int top = link.passes_carry() ? 0 : carry_index::highest_closed_level(link.index);
#pragma unroll 1
    for (int level = 0; level <= top; ++level) publish(level, link.index, total);
    return total;
  }

  /// Returns the carry into the tile, if that is `wanted`. Called by the whole block.
  template <class Op>
  __device__ Partial<T> take(Shared& shared, TileLink link, const T& given, bool wanted, Op op) const {
    if (entries_ == nullptr) return take_within_block(shared, link, given, op);
    const int owed = levels_owed(link);
    if (!link.takes_carry() || !(wanted || owed > 0)) return {};
    if (pause_ns_ > 0 && owed == 0) __nanosleep(pause_ns_);

    // One warp gathers each part. The level 1 entry is published before the block barrier, because later
    // tiles are already spinning on it.
    const carry_index::LookBack look_back(link.open_since, link.index);
    const int parts = look_back.parts();
#pragma unroll 1
    for (int part = warp_index(); part < parts; part += blockDim.x / warp_size) {
      const carry_index::Span span = look_back.span(part);
      const T sum = gather(look_back.level(part), span, op);
      if (lane_index() == 0) {
        shared.part_total[part] = Words<T>::of(sum);
        shared.has_total[part] = span.count > 0;
      }
      if (threadIdx.x == 0 && part == 0 && owed > 0) publish(1, link.index, op(sum, given));
    }
    __syncthreads();

    Partial<T> carry;
#pragma unroll 1
    for (int part = 0, level = 1;; ++level) {
      const int end = level < owed ? lesser(look_back.parts_through(level + 1), parts) : parts;
#pragma unroll 1
      for (; part < end; ++part) {
        const T total = shared.part_total[part].value();
        if (shared.has_total[part]) carry = carry.after(total, op);
      }
      if (level >= owed) return carry;
      if (threadIdx.x == 0) publish(level + 1, link.index, op(carry.value, given));
    }
  }

  __device__ bool exists() const { return entries_ != nullptr; }
  __device__ Mailbox<T>& entry(int level, int index) const {
    return entries_[carry_index::level_start(tiles_, level) + index];
  }

 private:
  /// How many upper entries end with this tile and include its carry, and so are published only once that is
  /// known.
  __device__ static int levels_owed(TileLink link) {
    return link.passes_carry() ? carry_index::highest_closed_level(link.index) : 0;
  }

  /// For a block that takes the tiles of a row in turn, with a barrier after each.
  template <class Op>
  __device__ static Partial<T> take_within_block(Shared& shared, TileLink link, const T& given, Op op) {
    Partial<T> carry;
    if (link.takes_carry()) carry = {shared.part_total[link.index % 2].value(), true};
    if (threadIdx.x == 0 && link.gives_carry())
      shared.part_total[1 - link.index % 2] = Words<T>::of(carry.then(given, op).value);
    return carry;
  }

  __device__ void publish(int level, int tile, const T& value) const {
    entry(level, carry_index::entry_of(tile, level)).fill(value);
  }

  /// Lane 0 gets the total of the span, combined in order.
  template <class Op>
  __device__ T gather(int level, carry_index::Span span, Op op) const {
    const int lane = lane_index();
    T sum = lane < span.count ? entry(level, span.first + lane).await() : blank<T>();
#pragma unroll 1
    for (int distance = 1; distance < span.count; distance *= 2) {
      const T later = detail::shuffle(sum, lane + distance);
      if (lane + distance < span.count) sum = op(sum, later);
    }
    return sum;
  }

  Entry* entries_ = nullptr;
  int tiles_ = 0;
  int pause_ns_ = 0;
};

/// For kernels in which most tiles wait. Entries that share a sector, which some tiles poll while others
/// write, cost a scan of one row 3 points on an H200. Where few tiles wait, the entries are better close.
template <class T>
using SpacedCarryTree = CarryTree<T, 32>;

}  // namespace rowbench::detail
