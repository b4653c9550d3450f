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
  bool starts_early = false;  ///< See early_launch.cuh. It excludes `cooperative`.
};

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
  if (grid.blocks == 0) return cudaSuccess;
  if (grid.blocks >= INT_MAX) return cudaErrorInvalidValue;
  cudaLaunchAttribute manner{.id = grid.cooperative ? cudaLaunchAttributeCooperative
                                                    : cudaLaunchAttributeProgrammaticStreamSerialization};
  (grid.cooperative ? manner.val.cooperative : manner.val.programmaticStreamSerializationAllowed) = 1;
  const cudaLaunchConfig_t config{.gridDim = static_cast<unsigned>(grid.blocks),
                                  .blockDim = static_cast<unsigned>(grid.threads),
                                  .stream = grid.stream,
                                  .attrs = &manner,
                                  .numAttrs = grid.cooperative || grid.starts_early ? 1U : 0U};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/// A refused launch would spoil a graph's capture, so there it is first tried in a capture of its own.
inline cudaError_t rehearse_if_capturing(cudaStream_t stream, auto launch_on) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaError_t status = cudaStreamIsCapturing(stream, &capture);
  if (status != cudaSuccess || capture != cudaStreamCaptureStatusActive) return status;
  cudaStream_t own = nullptr;
  if ((status = cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking)) != cudaSuccess) return status;
  if ((status = cudaStreamBeginCapture(own, cudaStreamCaptureModeRelaxed)) == cudaSuccess) {
    status = launch_on(own);
    if (cudaGraph_t graph = nullptr; cudaStreamEndCapture(own, &graph) == cudaSuccess)
      cudaGraphDestroy(graph);
  }
  cudaStreamDestroy(own);
  return status;
}

template <class... Parameters, class... Arguments>
cudaError_t launch_cooperatively(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
  const auto launch_on = [&](cudaStream_t stream) {
    return launch(kernel, {grid.blocks, grid.threads, stream, true}, arguments...);
  };
  const cudaError_t status = rehearse_if_capturing(grid.stream, launch_on);
  return status == cudaSuccess ? launch_on(grid.stream) : status;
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
  if (plan.tiles() >= INT_MAX / 2) return cudaErrorInvalidValue;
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
    const int resident = device.resident_blocks<Kernel, Job::shape.threads>();
    if (device.cooperative && tiles <= resident) {
      tiling.schedule = Schedule::resident;
      const cudaError_t status = launch_cooperatively(Kernel, grid, job, tiling);
      if (!was_too_large(status)) return status;
    }
    // A tile that waits for a carry waits for the slowest load before it. Loads from L2 vary far less than
    // loads from busy DRAM, so such kernels prefetch.
    const bool loops = Job::tuning.loops && plan.has_cuts() && resident > 0;
    tiling.schedule = loops ? Schedule::looping : Schedule::queued;
    if (const int share = plan.has_cuts() ? +Job::tuning.ragged_prefetch_share : +Job::tuning.prefetch_share;
        share > 0)
      tiling.prefetch_bytes = lesser(device.l2_bytes / share, +most_prefetch_bytes);
    if (const cudaError_t status = launch_preparation(tiling, device, grid.stream)) return status;
    return launch(Kernel,
                  {loops ? lesser(tiles, resident) : tiles, grid.threads, grid.stream, false,
                   can_start_early<Kernel>(device.index)},
                  job, tiling);
  });
}

}  // namespace rowbench::detail
