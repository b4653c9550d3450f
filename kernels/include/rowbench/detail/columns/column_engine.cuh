// The one kernel behind scans and reductions along a middle axis. It loads tiles of a strip into shared
// memory, and a ColumnJob folds each column of them.
#pragma once

#include <rowbench/detail/columns/column_carry.cuh>
#include <rowbench/detail/memory/scratch.cuh>
#include <rowbench/detail/memory/tile_image.cuh>
#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/detail/schedule/launch.cuh>

namespace rowbench::detail {

/// What a job is given of one tile.
template <class Image, class Carried>
struct ColumnWork {
  const ColumnPlan& plan;
  const ColumnShare& share;
  const ColumnTile& tile;
  std::int64_t begin;  ///< With `lines`, where it lies in memory.
  Lines lines;
  const Image& image;
  void* cells;
  ColumnCarry<Carried>& carry;

  /// Whether each thread has whole rows, and so needs nothing from another.
  __device__ bool is_solitary(int slice_length) const {
    return plan.has_whole_rows() && tile.lines <= slice_length;
  }
};

template <class Job>
concept ColumnJob = requires(const Job job, typename Job::Shared& shared,
                             const ColumnWork<typename Job::Image, typename Job::Carried>& work) {
  { Job::tuning } -> std::convertible_to<Tuning>;
  { Job::shape } -> std::convertible_to<TileShape>;
  { Job::needs } -> std::convertible_to<TileNeeds>;
  { Job::capacity } -> std::convertible_to<int>;
  { Job::carries_last } -> std::convertible_to<bool>;
  { Job::overlap } -> std::convertible_to<int>;
  { job.overlaps } -> std::convertible_to<bool>;
  { job.backward } -> std::convertible_to<bool>;
  job.in + work.begin;
  job.fold(shared, work);  // Called by the whole block.
};

template <class Carried>
struct ColumnLaunch {
  ColumnPlan plan;
  unsigned* counter = nullptr;  ///< A block waits only for earlier shares, so those that wait draw theirs.
  Mailbox<Carried>* mailboxes = nullptr;
  int prefetch_items = 0;
};

template <class Job>
__global__ __launch_bounds__(Job::shape.threads, Job::shape.blocks_per_sm) void fold_columns(
    const __grid_constant__ Job job, const __grid_constant__ ColumnLaunch<typename Job::Carried> launch) {
  using Image = typename Job::Image;
  using Carried = typename Job::Carried;
  __shared__ struct { alignas(image_alignment) std::byte bytes[Image::bytes_for(Job::capacity)]; } memory;
  __shared__ typename Job::Shared job_shared;
  __shared__ struct { alignas(8) Words<Carried> of_thread[Job::shape.threads]; } cells;
  __shared__ async_copy::Barrier barrier;
  __shared__ ColumnShare share;  // In registers it would make them spill.

  const ColumnPlan& plan = launch.plan;
  const Axis& axis = plan.axis();
  Loads loads(barrier, Job::tuning.read_once);
  if (threadIdx.x == 0)
    share = plan.share(launch.counter != nullptr ? atomicAdd(launch.counter, 1) : blockIdx.x, job.overlaps);
  __syncthreads();
  ColumnCarry<Carried> carry(launch.mailboxes, &cells, plan, share);
#pragma unroll 1
  for (std::int64_t done = 0;; done += plan.tile_lines()) {
    const ColumnTile tile = plan.tile(share, done);
    const std::int64_t lines_left = axis.outer * axis.length - tile.first_line - tile.lines;
    const std::int64_t begin = (job.backward ? lines_left : tile.first_line) * axis.inner + share.column;
    Lines lines = share.strip;
    lines.count = tile.lines;
    const Image image(memory.bytes, Job::capacity, job.in + begin);
    image.load(lines, loads);
    if (const int ahead = launch.prefetch_items; ahead > 0 && ahead <= lines_left * axis.inner)
      image.prefetch(job.backward ? -ahead : ahead, lines.items());
    await_lines();
    loads.await();

    job.fold(job_shared, {plan, share, tile, begin, lines, image, &cells, carry});
    if (tile.ends_share) return;
    async_copy::fence_and_sync();
  }
}

/// The axis is valid, and has items unless the caller is only measuring.
template <ColumnJob Job>
cudaError_t launch_columns(const Job& job, const Axis& axis, const DeviceLimits& device,
                           const Execution& execution) {
  using Carried = typename Job::Carried;
  constexpr std::size_t counter_bytes = cache_line_bytes;
  const int architecture = device.architecture_of<fold_columns<Job>>();
  const TileShape shape = Job::needs.shape_on(architecture);
  const ColumnRoom room =
      column_room(shape, Job::Image::narrowest_bytes, device.sms, Job::carries_last, Job::overlap);
  if (execution.covers_smaller) {
    return note_scratch(execution, counter_bytes + ColumnPlan::most_carried(axis.packed().items(), room) *
                                                       sizeof(Mailbox<Carried>));
  }
  ColumnLaunch<Carried> launch{{axis, room}};
  const ColumnPlan& plan = launch.plan;
  if (plan.shares() >= INT_MAX) return cudaErrorInvalidValue;
  const std::size_t bytes =
      plan.parts() == 1 ? 0 : counter_bytes + plan.mailboxes() * sizeof(Mailbox<Carried>);
  return with_scratch(execution, bytes, [&](void* scratch) {
    if (architecture == 0) return cudaPeekAtLastError();
    if (bytes > 0) {
      if (const cudaError_t status = cudaMemsetAsync(scratch, 0, bytes, execution.stream)) return status;
      launch.counter = static_cast<unsigned*>(scratch);
      launch.mailboxes =
          reinterpret_cast<Mailbox<Carried>*>(static_cast<std::byte*>(scratch) + counter_bytes);
      const std::int64_t part_items = plan.tile_lines() * axis.inner;
      const std::int64_t parts_ahead = prefetch_bytes_for(device.l2_bytes, Job::tuning.prefetch_share) /
                                       (axis.outer * part_items * Job::Image::item_bytes);
      if (plan.width() == axis.inner) launch.prefetch_items = static_cast<int>(parts_ahead * part_items);
    }
    return detail::launch(fold_columns<Job>, {plan.shares(), shape.threads, execution.stream}, job, launch);
  });
}

}  // namespace rowbench::detail
