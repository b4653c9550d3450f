// For tiles that stay in shared memory until their last row has ended, in a later tile.
//
// That tile gets the row's total from the carry tree, and publishes a summary of it. Waiting for a later tile
// is safe only if it will be drawn, so the launch is cooperative, and a tile waits for fewer tiles than there
// are blocks. One that is further from its row's end is deferred, and a second launch loads it again. That
// finds every entry filled, and fills some again with the same bits.
#pragma once

#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/detail/schedule/tiling.cuh>

namespace rowbench::detail {

/// After the entries of `Base` come a summary for each leaf, and then the list of deferred tiles.
template <class Base>
class HoldingTree : public Base {
  struct List {
    int count, counter;
  };

 public:
  using Entry = typename Base::Entry;

  __host__ __device__ static std::int64_t entries_for(int leaves) {
    return Base::entries_for(leaves) + leaves +
           ceil_div<std::int64_t>(sizeof(List) + sizeof(int) * leaves, sizeof(Entry));
  }

  HoldingTree() = default;
  HoldingTree(Entry* entries, int leaves)
      : Base(entries, leaves), summaries_(entries + Base::entries_for(leaves)), leaves_(leaves) {}

  /// Called by the whole grid, before any tile gives.
  __device__ void clear() const {
    Base::clear();
    detail::clear_mailboxes(summaries_, leaves_);
    if (blockIdx.x == 0 && threadIdx.x == 0) list() = {};
  }

  /// Of the row that is open at the end of a leaf, and began in it.
  __device__ Entry& summary(std::int64_t leaf) const { return summaries_[leaf]; }

  /// Called by one thread.
  __device__ void defer(int tile) const { deferred()[atomicAdd(&list().count, 1)] = tile; }

  /// The second launch begins with the latest, which L2 is likeliest to have.
  __device__ friend int tile_drawn(const HoldingTree& tree, int ticket) {
    if (!tree.is_second_launch) return ticket;
    const int left = tree.list().count - ticket;
    return left > 0 ? tree.deferred()[left - 1] : most_tiles_in_a_launch;
  }

  /// Returns the counter of that launch's queue.
  int* begin_second_launch() {
    is_second_launch = true;
    reach = INT64_MAX;
    return &list().counter;
  }

  std::int64_t reach = INT64_MAX;  ///< A tile is deferred if its last row has more items after it.
  bool is_second_launch = false;

 private:
  __host__ __device__ List& list() const { return *reinterpret_cast<List*>(summaries_ + leaves_); }
  __device__ int* deferred() const { return reinterpret_cast<int*>(&list() + 1); }

  Entry* summaries_ = nullptr;
  int leaves_ = 0;
};

/// After `prepare_tiles`, on a looping grid. If a cooperative launch is refused no tile waits, with the same
/// bits.
template <class Kernel, class Job, class Plan, class Base>
cudaError_t launch_holding(Kernel kernel, Grid grid, const Job& job, Tiling<Plan, HoldingTree<Base>> tiling,
                           bool can_cooperate) {
  const Rows& rows = tiling.plan.rows();
  tiling.tree.reach = tiling.plan.items_within(static_cast<int>(grid.blocks) / holding_share);
  cudaError_t status = can_cooperate ? detail::launch_cooperatively(kernel, grid, job, tiling)
                                     : cudaErrorCooperativeLaunchTooLarge;
  if (was_too_large(status)) {
    tiling.tree.reach = 0;
    status = detail::launch(kernel, grid, job, tiling);
  }
  if (status != cudaSuccess || (!rows.ragged() && rows.columns() <= tiling.tree.reach)) return status;
  tiling.counter = tiling.tree.begin_second_launch();
  return detail::launch(kernel, grid, job, tiling);
}

}  // namespace rowbench::detail
