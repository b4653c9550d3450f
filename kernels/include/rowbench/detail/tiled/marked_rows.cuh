// The rows of one tile, where flags or keys say where they begin.
#pragma once

#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/memory/prefetch_items.cuh>
#include <rowbench/detail/schedule/carry_tree.cuh>
#include <rowbench/detail/tiled/slice.cuh>

namespace rowbench::detail {

/// `heads(heads.marks + i)` says whether a row begins at item i, which is never the first.
template <class Heads>
concept RowHeads = requires(const Heads heads) {
  { heads(heads.marks + 1) } -> std::same_as<bool>;
};

template <class It>
struct FlaggedHeads {
  It marks;

  __device__ bool operator()(It at) const { return static_cast<bool>(static_cast<ValueOf<It>>(at[0])); }
};

template <class It, class Predicate>
struct KeyedHeads {
  It marks;
  mutable Predicate equal;

  __device__ bool operator()(It at) const {
    const ValueOf<It> earlier = at[-1], later = at[0];
    return !equal(earlier, later);
  }
};

/// What passes between such tiles, since a tile cannot know where its first row began.
template <class T>
struct SinceHead {
  T total;
  bool has_head;
};

template <class Op>
struct JoinSinceHead {
  Op op;

  template <class T>
  __device__ SinceHead<T> operator()(const SinceHead<T>& earlier, const SinceHead<T>& later) const {
    return later.has_head ? later : SinceHead<T>{op(earlier.total, later.total), earlier.has_head};
  }
};

/// Gives a tile's total to the tree, and returns the carry into it. A tile with a head asks its neighbour
/// alone at first, which is likely to have one too. Called by the whole block.
template <class T, class Prefix, class Op>
__device__ Partial<T> exchange_since_head(typename SpacedCarryTree<SinceHead<T>>::Shared& shared,
                                          const SpacedCarryTree<SinceHead<T>>& tree, TileLink link,
                                          const Prefix& prefix, Op op) {
  const bool has_head = prefix.restarts();
  if (has_head) link.next_open_since = greater(link.next_open_since, link.index);
  const SinceHead<T> given = tree.give(link, [&] { return SinceHead<T>{prefix.total(), has_head}; });
#pragma unroll 1
  for (link.open_since = has_head ? greater(link.index - 1, 0) : 0;; link.open_since = 0) {
    const Partial<SinceHead<T>> carry = tree.take(shared, link, given, true, JoinSinceHead<Op>{op});
    if (link.open_since == 0 || carry.value.has_head) return {carry.value.total, carry.present};
    __syncthreads();
  }
}

/// Has the members of TileRows that a scan uses.
template <int Threads, int Length>
class MarkedRows {
 public:
  struct Shared {
    unsigned marks[Threads * Length / 32 + 2];
  };

  __device__ MarkedRows(Shared& shared, const auto& /*plan*/, const Tile& tile, auto& /*memory*/, Loads&)
      : shared_(shared), tile_(tile) {}

  /// Reads the tile's marks into a bit each, and asks L2 for those `ahead` of them.
  template <class Placement>
  __device__ void look_ahead(const Placement& placement, int ahead) const {
    constexpr int step = Placement::backward ? -1 : 1;
    const auto lowest = placement.heads.marks + placement.window(tile_).begin;
    detail::prefetch_items(lowest, tile_.count);
    if (ahead != 0) detail::prefetch_items(lowest + step * ahead, tile_.count);

    // Places without a boundary before them repeat a neighbour's question, which spares each read a branch.
    const int first = tile_.link.takes_carry() ? 0 : 1, last = tile_.count - 1;
    if (last < first) return;
    const auto origin = lowest + (Placement::backward ? tile_.count : 0);
    detail::for_each_in_batches<marks_in_a_batch>(
        round_up(tile_.count, warp_size),
        [&](int i) { return placement.heads(origin + step * clamped(i, first, last)); },
        [&](int i, bool is_head) {
          const unsigned word = __ballot_sync(all_lanes, is_head);
          if (lane_index() == 0) shared_.marks[i / 32] = word;
        });
  }

  __device__ void mark() const {}
  __device__ Slice<Length> own_slice() const { return Slice<Length>::marked_in(shared_.marks, tile_); }

 private:
  Shared& shared_;
  const Tile& tile_;
};

}  // namespace rowbench::detail
