// Assigns tiles to blocks, and clears the carry tree. A cut is the boundary between two tiles of ragged rows.
#pragma once

#include <cooperative_groups.h>

#include <climits>

#include <rowbench/detail/core/search.hpp>
#include <rowbench/detail/core/tuning.hpp>
#include <rowbench/detail/schedule/carry_tree.cuh>
#include <rowbench/detail/schedule/early_launch.cuh>

namespace rowbench::detail {

using Arrival = cooperative_groups::grid_group::arrival_token;

/// A tile waits only for earlier ones, so those must be running. CUDA does not promise that of blockIdx.
enum class Schedule {
  independent,  ///< No block waits for another.
  resident,     ///< A cooperative launch, in which all blocks are resident and clear the tree themselves.
  queued,       ///< After `prepare_tiles`, blocks take tile indices from an atomic counter.
  looping,      ///< As that, but each block takes one after another until none is left.
};

/// Each block of a looping launch draws an index past the last.
inline constexpr int most_tiles_in_a_launch = INT_MAX / 2;

/// Most plans have a cut before each tile, and most launches take the tiles in order.
ROWBENCH_HOST_DEVICE inline auto cut_before(const auto& /*plan*/, auto tile) { return tile; }
__device__ inline int tile_drawn(const auto& /*tree*/, int ticket) { return ticket; }

/// What a tiled kernel is given besides its job.
template <class Plan, class Tree>
struct Tiling {
  using Cut = typename Plan::Cut;

  struct Shared {
    int index;
    Cut around[2];
  };

  Plan plan;
  Schedule schedule = Schedule::independent;
  int* counter = nullptr;
  Cut* cuts = nullptr;
  Tree tree{};
  int prefetch_bytes = 0;  ///< How far ahead of its own input a tile should prefetch; 0 for not at all.

  /// Puts the next index of the queue in `shared`, with the cuts around it, to be read after a barrier. It
  /// may lie past the last tile. A block's indices rise, so the earliest unfinished tile is always being
  /// worked on.
  __device__ void draw(Shared& shared) const {
    if (threadIdx.x != 0) return;
    const int index = shared.index = tile_drawn(tree, atomicAdd(counter, 1));
    const bool looks_ahead = index + prefetch_tiles < plan.tiles();
    if (looks_ahead && prefetch_bytes > 0) tree.prefetch(index + prefetch_tiles);
    if (!plan.has_cuts() || (schedule == Schedule::looping && index >= plan.tiles())) return;
    const int first = cut_before(plan, index);
    const Cut from = cuts[first], to = cuts[first + 1];
    if (looks_ahead) async_copy::prefetch_line(cuts + cut_before(plan, index + prefetch_tiles));
    shared.around[0] = from;
    shared.around[1] = to;
  }

  /// The number of the block's first tile. The cuts around it are then in `shared`. Called by the whole
  /// block.
  __device__ int take_index(Shared& shared) const {
    if (schedule >= Schedule::queued) {
      await_previous_kernel();
      draw(shared);
      __syncthreads();
      return shared.index;
    }
    if (plan.has_cuts()) {
#pragma unroll 1
      for (int side = warp_index(); side < 2; side += blockDim.x / warp_size) {
        const Cut cut = plan.cut(cut_before(plan, blockIdx.x) + side, WideSearch<Lanes>{});
        if (lane_index() == 0) shared.around[side] = cut;
      }
      __syncthreads();
    }
    return blockIdx.x * plan.tiles_per_block();
  }

  /// In a cooperative launch these two clear the tree, with a grid barrier split between them. The whole
  /// block calls `begin_preparing` before issuing tile loads, and `finish_preparing` while they are in
  /// flight.
  __device__ Arrival begin_preparing() const {
    if (schedule != Schedule::resident) return {};
    tree.clear();
    return cooperative_groups::this_grid().barrier_arrive();
  }

  __device__ void finish_preparing(Arrival arrival) const {
    if (schedule == Schedule::resident)
      cooperative_groups::this_grid().barrier_wait(cuda::std::move(arrival));
  }
};

/// Empties the counter and the tree, and finds each cut with a team of lanes.
template <class Plan, class Tree>
__global__ void prepare_tiles(const __grid_constant__ Tiling<Plan, Tree> tiling, Lanes team) {
  let_next_kernel_start();
  tiling.tree.clear();
  const std::int64_t index = (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x) >> team.width_bits;
  if (index == 0) *tiling.counter = 0;
  if (tiling.plan.has_cuts() && index <= cut_before(tiling.plan, tiling.plan.tiles()))
    tiling.cuts[index] = tiling.plan.cut(static_cast<int>(index), WideSearch<Lanes>{team});
}

}  // namespace rowbench::detail
