// How a block comes by its tile, and how the carry tree is made ready.
#pragma once

#include <cooperative_groups.h>

#include <rowbench/detail/carry_tree.cuh>

namespace rowbench::detail {

/// A tile waits only for earlier ones, so those must be running. CUDA does not promise that of blockIdx.
enum class Schedule {
  independent,  ///< No block waits for another.
  resident,     ///< A cooperative launch, in which all blocks run at once and do their own preparing.
  queued,       ///< After `prepare_tiles`, blocks draw their numbers from a counter.
};

/// What a tiled kernel is given besides its job.
template <class Plan, class Carried>
struct Tiling {
  using Cut = typename Plan::Cut;
  using Arrival = cooperative_groups::grid_group::arrival_token;
  /// The counter has a cache line to itself, ahead of the tree's cells.
  static constexpr int counter_cells = 16;

  struct Shared {
    int index;
    Cut around[2];
  };

  Plan plan;
  Schedule schedule;
  CarryCell* cells;
  std::int64_t cell_count;
  Cut* cuts;
  CarryTree<Carried> tree;
  int prefetch_bytes;  ///< How far ahead of its own input a tile should prefetch; 0 for not at all.

  /// The number of the block's first tile. The cuts around it are then in `shared`. Called by the whole
  /// block.
  __device__ int take_index(Shared& shared) const {
    if (schedule == Schedule::queued) {
      if (warp_index() == 0) draw(shared);
      __syncthreads();
      return shared.index;
    }
    if (plan.has_cuts()) {
#pragma unroll 1
      for (int side = warp_index(); side < 2; side += blockDim.x / warp_size) {
        const Cut cut = plan.cut(blockIdx.x + side, WideSearch<Lanes>{{5}});
        if (lane_index() == 0) shared.around[side] = cut;
      }
      __syncthreads();
    }
    return blockIdx.x * plan.tiles_per_block();
  }

  /// Called by one warp. The number is seldom far from blockIdx, so the cuts near that are read meanwhile.
  __device__ void draw(Shared& shared) const {
    int index = 0;
    if (lane_index() == 0) index = atomicAdd(reinterpret_cast<int*>(cells), 1);
    if (plan.has_cuts()) {
#ifdef NOGUESS
      index = shuffle(index, 0);
      if (lane_index() < 2) shared.around[lane_index()] = cuts[index + lane_index()];
#else
      const int first = greater<int>(blockIdx.x - warp_size / 2, 0);
      Cut cut = cuts[lesser<int>(first + lane_index(), gridDim.x)];
      index = shuffle(index, 0);
      int side = first + lane_index() - index;
      if (index < first || index + 1 >= first + warp_size) {
        side = lane_index();
        if (side < 2) cut = cuts[index + side];
      }
      if (side == 0 || side == 1) shared.around[side] = cut;
#endif
    }
    if (lane_index() == 0) shared.index = index;
  }

  /// Every whole block calls these two before it uses the tree. The first is best called before its loads
  /// crowd the way to memory, and the second while it waits for them.
  __device__ Arrival begin_preparing() const {
    if (schedule != Schedule::resident) return {};
    clear_cells();
    return cooperative_groups::this_grid().barrier_arrive();
  }

  __device__ void finish_preparing(Arrival arrival) const {
    if (schedule == Schedule::resident)
      cooperative_groups::this_grid().barrier_wait(cuda::std::move(arrival));
  }

  __device__ void clear_cells() const {
    const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
#pragma unroll 1
    for (auto i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < cell_count; i += threads)
      cells[i] = 0;
  }
};

/// Empties the counter and the tree, and finds each cut with a team of lanes.
template <class Plan, class Carried>
__global__ void prepare_tiles(const __grid_constant__ Tiling<Plan, Carried> tiling, Lanes team) {
  tiling.clear_cells();
  const std::int64_t index = (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x) >> team.width_bits;
  if (tiling.plan.has_cuts() && index <= tiling.plan.tiles())
    tiling.cuts[index] = tiling.plan.cut(static_cast<int>(index), WideSearch<Lanes>{team});
}

}  // namespace rowbench::detail
