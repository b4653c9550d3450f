// Finds columns that are out of order, as a merge goes.
#pragma once

#include <rowbench/detail/merge/merge_walk.hpp>
#include <rowbench/detail/schedule/carry_tree.cuh>
#include <rowbench/sparse_types.hpp>

namespace rowbench::detail {

/// In shared memory. A slice sees each entry beside the one before it. But on unsorted columns the searches
/// for the slices can pass over entries, so each slice must also begin where the one before it ends.
///
/// Tile 0 clears the status's flag and then, after a fence, publishes its count. A later tile sets the flag
/// only when it has seen that count and fenced too, so the clearing comes first.
template <int Threads>
class OrderCheck {
  static constexpr int warps = Threads / warp_size;

 public:
  __device__ static void clear(SparseStatus& status, const MergeTile& tile) {
    if (threadIdx.x != 0 || tile.link.index != 0) return;
    status.unsorted = false;
    if (tile.link.gives_carry()) __threadfence();
  }

  /// Called by the whole block, as is `report` after a barrier.
  __device__ void note(const MergeTile& tile, const MergeSlice& slice) {
    const int end = slice.end_in_a(), earlier_end = __shfl_up_sync(all_lanes, end, 1);
    const bool is_sound =
        __all_sync(all_lanes, !slice.unsorted && (lane_index() == 0 || slice.start.a == earlier_end));
    if (lane_index() == 0) begins_[warp_index()] = is_sound ? slice.start.a : -1;
    if (lane_index() == warp_size - 1) ends_[warp_index() + 1] = end;
    if (threadIdx.x == 0) ends_[0] = tile.own_in_a.begin, begins_[warps] = tile.own_in_a.end;
  }

  template <class Tree>
  __device__ void report(SparseStatus& status, const MergeTile& tile, const Tree& tree) const {
    if (threadIdx.x > warps || begins_[threadIdx.x] == ends_[threadIdx.x]) return;
    if (tile.link.index > 0) {
      tree.entry(0, 0).await();
      __threadfence();
    }
    status.unsorted = true;
  }

 private:
  int begins_[warps + 1], ends_[warps + 1];  ///< Of each warp's slices; and where those before them end.
};

}  // namespace rowbench::detail
