// Launching a kernel whose blocks take the tiles of a plan.
#pragma once

#include <rowbench/detail/memory/scratch.cuh>
#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/detail/schedule/holding_tree.cuh>
#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/detail/schedule/tile_shape.hpp>
#include <rowbench/detail/schedule/tiling.cuh>

namespace rowbench::detail {

/// What a tiled kernel does with each tile. `Tree` is the CarryTree of what passes from tile to tile.
template <class Job>
concept TiledJob = requires {
  typename Job::Tree;
  typename Job::Shared;
  { Job::tuning } -> std::convertible_to<Tuning>;
};

template <class Plan, class Tree>
cudaError_t launch_preparation(const Tiling<Plan, Tree>& tiling, const DeviceLimits& device,
                               cudaStream_t stream) {
  constexpr int threads = 128;
  const std::int64_t cuts = tiling.plan.tiles() + 1;
  Lanes team;
  while (team.width_bits > 1 && cuts << team.width_bits > device.sms * searchers_per_sm) --team.width_bits;
  return detail::launch(prepare_tiles<Plan, Tree>,
                        {ceil_div<std::int64_t>(cuts << team.width_bits, threads), threads, stream}, tiling,
                        team);
}

/// The counter of the queue, which has a cache line to itself; then the carry tree; then the cuts.
template <class Plan, class Tree>
struct TileScratch {
  static constexpr std::size_t tree_begin = cache_line_bytes;
  int tiles;
  int leaves = tiles;

  std::size_t cuts_begin() const {
    return tree_begin + Tree::entries_for(leaves) * sizeof(typename Tree::Entry);
  }
  std::size_t bytes(bool has_cuts) const {
    return cuts_begin() + (has_cuts ? (tiles + 1) * sizeof(typename Plan::Cut) : 0);
  }
};

/// Answers `Execution::measure_scratch_up_to`, for plans of up to `tiles`.
template <class Plan, class Tree>
cudaError_t measure_up_to(std::int64_t tiles, const Execution& execution) {
  if (tiles > most_tiles_in_a_launch) return cudaErrorInvalidValue;
  return note_scratch(execution, TileScratch<Plan, Tree>{static_cast<int>(tiles)}.bytes(true));
}

/// Runs `Kernel(job, tiling)`. Blocks that carry nothing to each other need no scratch, and it takes a second
/// launch only if they do and are too many to run at once.
template <auto Kernel, TiledJob Job, class Plan>
cudaError_t launch_tiles(const Job& job, const Plan& plan, int threads, const DeviceLimits& device,
                         const Execution& execution) {
  using Tree = typename Job::Tree;
  if (plan.leaves() > most_tiles_in_a_launch) return cudaErrorInvalidValue;
  const auto tiles = static_cast<int>(plan.tiles());
  Grid grid{tiles / plan.tiles_per_block(), threads, execution.stream};
  Tiling<Plan, Tree> tiling{plan};
  const TileScratch<Plan, Tree> layout{tiles, static_cast<int>(plan.leaves())};
  const bool has_scratch = plan.carries() && (Job::tuning.carries || plan.has_cuts());
  return with_scratch(execution, has_scratch ? layout.bytes(plan.has_cuts()) : 0, [&](void* scratch) {
    const int architecture = device.architecture_of<Kernel>();
    if (architecture == 0) return cudaPeekAtLastError();
    if (!has_scratch) return detail::launch(Kernel, grid, job, tiling);

    std::byte* const start = static_cast<std::byte*>(scratch);
    tiling.counter = static_cast<int*>(scratch);
    tiling.tree = {reinterpret_cast<typename Tree::Entry*>(start + layout.tree_begin), layout.leaves};
    tiling.cuts = reinterpret_cast<typename Plan::Cut*>(start + layout.cuts_begin());
    const int resident = device.resident_blocks<Kernel>(threads);
    if (device.cooperative && tiles <= resident) {
      tiling.schedule = Schedule::resident;
      const cudaError_t status = detail::launch_cooperatively(Kernel, grid, job, tiling);
      if (!was_too_large(status)) return status;
    }
    const bool loops = Job::tuning.loops && (plan.has_cuts() || Job::tuning.holds) && resident > 0;
    tiling.schedule = loops ? Schedule::looping : Schedule::queued;
    tiling.tree.pause_for(Job::tuning.pause_ns);
    // A tile that waits for a carry waits for the slowest load before it. Loads from L2 vary far less than
    // loads from busy DRAM, so such kernels prefetch.
    tiling.prefetch_bytes = prefetch_bytes_for(
        device.l2_bytes, plan.has_cuts() ? +Job::tuning.ragged_prefetch_share : +Job::tuning.prefetch_share);
    if (const cudaError_t status = detail::launch_preparation(tiling, device, grid.stream)) return status;
    if (loops) grid.blocks = lesser(tiles, resident);
    grid.starts_early = can_start_early(architecture);
    if constexpr (Job::tuning.holds) {
      return detail::launch_holding(Kernel, grid, job, tiling, device.cooperative);
    } else {
      return detail::launch(Kernel, grid, job, tiling);
    }
  });
}

}  // namespace rowbench::detail
