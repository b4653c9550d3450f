// Launching a kernel whose blocks take the tiles of a plan.
#pragma once

#include <climits>

#include <rowbench/detail/memory/scratch.cuh>
#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/detail/schedule/tile_shape.hpp>
#include <rowbench/detail/schedule/tiling.cuh>

namespace rowbench::detail {

/// What a tiled kernel does with each tile. `Carried` is what passes from tile to tile.
template <class Job>
concept TiledJob = requires {
  typename Job::Carried;
  typename Job::Shared;
  { Job::tuning } -> std::convertible_to<Tuning>;
  { Job::shape } -> std::convertible_to<TileShape>;
};

struct Grid {
  std::int64_t blocks;
  int threads;
  cudaStream_t stream;
  bool cooperative = false;
};

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
  if (grid.blocks == 0) return cudaSuccess;
  if (grid.blocks >= INT_MAX) return cudaErrorInvalidValue;
  cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t config{.gridDim = static_cast<unsigned>(grid.blocks),
                                  .blockDim = static_cast<unsigned>(grid.threads),
                                  .stream = grid.stream,
                                  .attrs = &cooperative,
                                  .numAttrs = grid.cooperative ? 1U : 0U};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/// Whether a cooperative launch was refused, as it is to a process with only a share of the device's SMs.
/// That error is then forgotten.
inline bool was_too_large(cudaError_t status) {
  if (status != cudaErrorCooperativeLaunchTooLarge) return false;
  cudaGetLastError();
  return true;
}

template <class Plan, class Carried>
cudaError_t launch_preparation(const Tiling<Plan, Carried>& tiling, const DeviceLimits& device,
                               cudaStream_t stream) {
  constexpr int threads = 128;
  const std::int64_t cuts = tiling.plan.tiles() + 1;
  Lanes team;
  while (team.width_bits > 1 && cuts << team.width_bits > device.sms * searchers_per_sm) --team.width_bits;
  return launch(prepare_tiles<Plan, Carried>,
                {ceil_div<std::int64_t>(cuts << team.width_bits, threads), threads, stream}, tiling, team);
}

/// Runs `Kernel(job, tiling)`. Blocks that carry nothing to each other need no scratch, and it takes a second
/// launch only if they do and are too many to run at once.
template <auto Kernel, TiledJob Job, class Plan>
cudaError_t launch_tiles(const Job& job, const Plan& plan, const DeviceLimits& device,
                         const Execution& execution) {
  using Carried = typename Job::Carried;
  using Tiles = Tiling<Plan, Carried>;
  if (plan.tiles() >= INT_MAX) return cudaErrorInvalidValue;
  const auto tiles = static_cast<int>(plan.tiles());
  const Grid grid{tiles / plan.tiles_per_block(), Job::shape.threads, execution.stream};
  Tiles tiling{plan};
  if (!plan.carries())
    return with_scratch(execution, 0, [&](void*) { return launch(Kernel, grid, job, tiling); });

  constexpr std::size_t counter_bytes = 128;  // It has a cache line to itself.
  const std::size_t tree_bytes = CarryTree<Carried>::entries_for(tiles) * sizeof(Mailbox<Carried>);
  const std::size_t cut_bytes = plan.has_cuts() ? (tiles + 1) * sizeof(typename Plan::Cut) : 0;
  return with_scratch(execution, counter_bytes + tree_bytes + cut_bytes, [&](void* scratch) {
    std::byte* const tree = static_cast<std::byte*>(scratch) + counter_bytes;
    tiling.counter = static_cast<int*>(scratch);
    tiling.tree = {reinterpret_cast<Mailbox<Carried>*>(tree), tiles};
    tiling.cuts = reinterpret_cast<typename Plan::Cut*>(tree + tree_bytes);
    if (device.cooperative && tiles <= device.resident_blocks<Kernel, Job::shape.threads>()) {
      tiling.schedule = Schedule::resident;
      const cudaError_t status = launch(Kernel, {grid.blocks, grid.threads, grid.stream, true}, job, tiling);
      if (!was_too_large(status)) return status;
    }
    // A tile that waits for a carry waits for the slowest load before it. Loads from L2 vary far less than
    // loads from busy DRAM, so such kernels prefetch.
    tiling.schedule = Schedule::queued;
    if constexpr (constexpr int share = Job::tuning.prefetch_share; share > 0)
      tiling.prefetch_bytes = device.l2_bytes / share;
    if (const cudaError_t status = launch_preparation(tiling, device, grid.stream)) return status;
    return launch(Kernel, grid, job, tiling);
  });
}

}  // namespace rowbench::detail
