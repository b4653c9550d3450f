// The one kernel behind scans, reductions, normalising and `transform_rows`.
//
// It loads a tile into shared memory. A RowJob then marks the rows in it, folds each thread's slice, joins
// the slices, joins the tiles, and writes its results.
#pragma once

#include <rowbench/detail/core/block_prefix.cuh>
#include <rowbench/detail/schedule/launch_tiles.cuh>
#include <rowbench/detail/tiled/placements.cuh>
#include <rowbench/detail/tiled/tile_memory.cuh>

namespace rowbench::detail {

/// Blocks that all run at once find their own tiles, which is quicker if together they have asked L2 for the
/// offsets.
__device__ inline void prefetch_share_of_offsets(const Rows& rows) {
  const int share = static_cast<unsigned>(rows.count()) / gridDim.x;
  detail::prefetch_offsets(rows, share * blockIdx.x, share);
}

template <class Job>
using MemoryOf =
    TileMemory<typename Job::Image, Job::shape.threads, Job::shape.items_per_thread, Job::slot_bytes>;

template <class Job>
using RowsOfJob =
    typename decltype(Job::placement)::template RowsOfTile<Job::shape.threads, Job::shape.items_per_thread,
                                                           (Job::slot_bytes > 0)>;

template <class Job>
using PlanOf = typename decltype(Job::placement)::Plan;

template <class Job>
concept RowJob = TiledJob<Job> &&
    requires(const Job job, typename Job::Shared& shared, std::byte* slots, const typename Job::Image& image,
             const typename PlanOf<Job>::Piece& tile, const RowsOfJob<Job>& rows,
             const typename Job::Tree& tree) {
  { Job::needs } -> std::convertible_to<TileNeeds>;
  { Job::shape } -> std::convertible_to<TileShape>;
  job.in + job.placement.window(tile).begin;
  // The shared memory that it needs for each row that ends in a tile.
  { Job::slot_bytes } -> std::convertible_to<int>;
  // Called by the whole block: all that needs the tile's memory, and then the rest, once the next tile's
  // loads are under way. A default Rest asks for nothing.
  { job.fold(shared, slots, image, tile, rows, tree) } -> std::same_as<typename Job::Rest>;
  job.finish(shared, typename Job::Rest{}, Rows{0, 0}, tree);
};

template <class Job>
__global__ __launch_bounds__(Job::shape.threads, Job::shape.blocks_per_sm) void fold_rows(
    const __grid_constant__ Job job, const __grid_constant__ Tiling<PlanOf<Job>, typename Job::Tree> tiling) {
  using RowsOfTile = RowsOfJob<Job>;
  __shared__ MemoryOf<Job> memory;
  __shared__ typename Job::Shared job_shared;
  __shared__ typename RowsOfTile::Shared rows_shared;
  __shared__ typename Tiling<PlanOf<Job>, typename Job::Tree>::Shared tiling_shared;
  __shared__ async_copy::Barrier barrier;

  const PlanOf<Job>& plan = tiling.plan;
  Loads loads(barrier, Job::tuning.read_once);
  if (plan.rows().ragged() && tiling.schedule < Schedule::queued) prefetch_share_of_offsets(plan.rows());
  const auto arrival = tiling.begin_preparing();
  const bool loops = Job::tuning.loops && tiling.schedule == Schedule::looping;
  typename Job::Rest rest;
  for (int index = tiling.take_index(tiling_shared); !loops || index < plan.tiles();
       index = loops ? tiling_shared.index : index + 1) {
    const auto tile = plan.tile(index, tiling_shared.around);
    const auto window = job.placement.window(tile);
    const typename Job::Image image =
        memory.image(job.in + window.begin, job.placement.lead(tile, Job::shape.items_per_thread));
    const RowsOfTile rows(rows_shared, plan, tile, memory, loads);
    image.load(window.extent, loads);
    rows.look_ahead(job.placement, job.placement.prefetch(image, tile, tiling.prefetch_bytes));
    job.finish(job_shared, rest, plan.rows(), tiling.tree);
    tiling.finish_preparing(arrival);
    if constexpr (std::same_as<decltype(window.extent), Lines>) await_lines();
    loads.await();

    rest = job.fold(job_shared, memory.slots(tile), image, tile, rows, tiling.tree);
    // With a grain or with marks a block has one tile. Knowing that, the compiler keeps nothing for a next,
    // and so spills nothing.
    if ((Job::tuning.grain > 1 && !Job::tuning.loops) || decltype(job.placement)::is_marked) break;
    if (!loops && (plan.tiles_per_block() == 1 || !tile.link.gives_carry())) break;
    if (loops) tiling.draw(tiling_shared);
    async_copy::fence_and_sync();
  }
  job.finish(job_shared, rest, plan.rows(), tiling.tree);
}

template <RowJob Job>
cudaError_t launch_rows(const Job& job, const Rows& rows, const DeviceLimits& device,
                        const Execution& execution) {
  constexpr bool fits = sizeof(MemoryOf<Job>) + sizeof(typename Job::Shared) <= 47 << 10;
  static_assert(fits || Job::tuning.grain > 1, "the value type is too large: 32 of them must fit in a tile");
  static_assert(fits || Job::tuning.grain == 1, "the value type is too large for the canonical order");
  if (!rows.valid()) return cudaErrorInvalidValue;
  const TileShape shape = Job::needs.shape_on(device.architecture_of<fold_rows<Job>>());
  const auto room = [&](int offset_bytes) {
    return TileRoom{shape.capacity(),  MemoryOf<Job>::room_per_row(offset_bytes),
                    device.sms,        shape.blocks_per_sm,
                    Job::tuning.grain, shape.capacity() / Job::tuning.uncut_share + 1,
                    !Job::tuning.holds};
  };
  if (execution.covers_smaller) {
    return measure_up_to<TilePlan, typename Job::Tree>(TilePlan::most_tiles(rows, room(sizeof(std::int64_t))),
                                                       execution);
  }
  const PlanOf<Job> plan(rows, room(rows.ragged() ? rows.offsets().width() : 0));
  return detail::launch_tiles<fold_rows<Job>>(job, plan, shape.threads, device, execution);
}

}  // namespace rowbench::detail
