// The kernel behind the sparse calls.
//
// It brings a tile of both operands into shared memory and merges their columns. A writer then places the
// result: it finds how many entries come before the tile, writes the entries if there are values, and says
// where each thread's entries went, from which the kernel writes the row offsets.
#pragma once

#include <rowbench/detail/core/block_prefix.cuh>
#include <rowbench/detail/memory/tile_image.cuh>
#include <rowbench/detail/merge/order_check.cuh>
#include <rowbench/detail/schedule/launch_tiles.cuh>
#include <rowbench/sparse_types.hpp>

namespace rowbench::detail {

/// Both operands' windows of one array, side by side in shared memory.
template <class T>
struct WindowPair {
  using Image = TileImage<const T*>;

  /// Beyond the tile's entries: three neighbours, what a walk reads past them, and the alignment of two
  /// images. The rows of a tile take the place of entries, so there is also room at the end for their starts.
  __host__ __device__ static constexpr int bytes_for(int capacity) {
    return Image::bytes_for(capacity + 8 + 2 * warp_size) + 3 * image_alignment;
  }

  std::byte* memory;
  Image a, b;

  __device__ WindowPair(std::byte* shared, const T* a_array, const T* b_array, const MergeTile& tile)
      : memory(shared),
        a(shared, 0, a_array + tile.window_begin.a),
        b(shared + Image::bytes_for(tile.window_size.a), 0, b_array + tile.window_begin.b) {}

  __device__ void load(const MergeTile& tile, Fingers<int> ahead, Loads& loads) const {
    a.load(tile.window_size.a, loads);
    b.load(tile.window_size.b, loads);
    if (ahead.a > 0) a.prefetch(ahead.a, tile.window_size.a);
    if (ahead.b > 0) b.prefetch(ahead.b, tile.window_size.b);
  }

  template <int Steps, class Visit>
  __device__ void replay(const MergeSlice& slice, Visit visit) const {
    slice.replay<Steps>(a.first_array(), b.first_array(), visit);
  }
};

/// Where a tile's entries go in the result.
struct OutputPlace {
  std::int64_t tile_begin;
  int slice_begin;  ///< Of this thread's entries, within the tile's.
  int count;
};

/// How many entries ahead to prefetch each operand, sharing `entries` as the operands share the input.
template <class Index>
__device__ Fingers<int> entries_ahead(const MergePlan<Index>& plan, const MergeTile& tile, int entries) {
  const auto of_a = static_cast<int>(entries * __fdividef(plan.a_rows.items(), plan.items() + 1)),
             of_b = entries - of_a;
  return {tile.window_begin.a + tile.window_size.a + of_a <= plan.a_rows.items() ? of_a : 0,
          tile.window_begin.b + tile.window_size.b + of_b <= plan.b_rows.items() ? of_b : 0};
}

template <class W>
concept MergeWriter = TiledJob<W> &&
    requires(const W writer, std::byte* memory, const MergeTile& tile, Fingers<int> ahead, Loads& loads,
             typename W::Shared& shared, const typename W::Tree& tree, const MergeSlice& slice,
             const typename W::Index* merged, const WindowPair<typename W::Index>& columns) {
  // The bytes of one entry, and the shared memory that `load_values` fills.
  { W::entry_bytes + W::value_bytes } -> std::same_as<int>;
  { W::order } -> std::convertible_to<Columns>;
  { writer.capacity() } -> std::same_as<std::int64_t>;
  {
    writer.write(shared, tree, tile, slice, merged, columns, writer.load_values(memory, tile, ahead, loads))
    } -> std::same_as<OutputPlace>;
};

template <MergeWriter Writer>
struct MergeJob : Writer {
  ResultOffsets result_offsets;
  SparseStatus* status;
};

/// A row's offset is the number of heads before its start.
template <int Threads, int Length>
struct OffsetWriter {
  int slice_begin[Threads];
  unsigned heads[Threads];

  __device__ void write(Offsets<void> offsets, const MergeTile& tile, const RowStart* rows,
                        const MergeSlice& slice, OutputPlace placement) {
    if (threadIdx.x == 0 && tile.link.index == 0) offsets.set(0, 0);
    if (tile.ended_rows == 0) return;
    slice_begin[threadIdx.x] = placement.slice_begin;
    heads[threadIdx.x] = slice.heads;
    __syncthreads();
#pragma unroll 1
    for (int row = threadIdx.x; row < tile.ended_rows; row += Threads) {
      const int step = clamped(step_leaving(row, rows, tile), 0, Threads * Length);
      const int owner = lesser(step / Length, Threads - 1);
      offsets.set(tile.first_row + row + 1, placement.tile_begin + slice_begin[owner] +
                                                __popc(heads[owner] & low_bits(step - owner * Length)));
    }
  }
};

template <class Job>
__global__ __launch_bounds__(Job::shape.threads, Job::shape.blocks_per_sm) void merge_rows(
    const __grid_constant__ Job job,
    const __grid_constant__ Tiling<MergePlan<typename Job::Index>, typename Job::Tree> tiling) {
  using Index = typename Job::Index;
  constexpr TileShape shape = Job::shape;
  constexpr int column_bytes = WindowPair<Index>::bytes_for(shape.capacity());
  __shared__ alignas(image_alignment) std::byte memory[column_bytes + Job::value_bytes];
  __shared__ typename Job::Shared shared;
  __shared__ OffsetWriter<shape.threads, shape.items_per_thread> offset_writer;
  __shared__ OrderCheck<shape.threads> order_check;
  __shared__ typename Tiling<MergePlan<Index>, typename Job::Tree>::Shared tiling_shared;
  __shared__ async_copy::Barrier barrier;

  // Load the windows, and meanwhile find where the rows begin in them.
  Loads loads(barrier, Job::tuning.read_once);
  const MergePlan<Index>& plan = tiling.plan;
  const auto arrival = tiling.begin_preparing();
  const MergeTile tile = plan.tile(tiling.take_index(tiling_shared), tiling_shared.around);
  const Fingers<int> ahead = entries_ahead(plan, tile, tiling.prefetch_bytes / Job::entry_bytes);
  const WindowPair<Index> columns(memory, plan.a_columns, plan.b_columns, tile);
  columns.load(tile, ahead, loads);
  const auto values = job.load_values(memory + column_bytes, tile, ahead, loads);
  RowStart* rows = reinterpret_cast<RowStart*>(memory + column_bytes) - (tile.ended_rows + 2 + warp_size);
#pragma unroll 2
  for (int row = shape.threads - 1 - threadIdx.x; row < tile.ended_rows + 2; row += shape.threads) {
    rows[row] = RowStart::at(plan.begin_in_windows(tile, row));
  }
  order_check.clear(*job.status, tile);
  tiling.finish_preparing(arrival);
  loads.await();

  const MergeWindows<Index> windows{columns.a.first_array(), columns.b.first_array(), rows};
  Index merged[shape.items_per_thread];
  const MergeSlice slice = walk_merge<shape.items_per_thread, Job::order>(
      windows, tile, threadIdx.x * shape.items_per_thread, [&](int j, Index column) { merged[j] = column; });
  order_check.note(tile, slice);
  const OutputPlace placement = job.write(shared, tiling.tree, tile, slice, merged, columns, values);

  if (job.result_offsets.offsets)
    offset_writer.write(job.result_offsets.offsets, tile, rows, slice, placement);
  if (threadIdx.x == 0 && !tile.link.gives_carry()) {
    const std::int64_t count = placement.tile_begin + placement.count;
    job.status->count = count;
    job.status->exceeds_capacity = count > job.capacity();
    job.status->exceeds_offsets = count > job.result_offsets.limit;
  }
  order_check.report(*job.status, tile, tiling.tree);
}

template <class Writer, class Index>
cudaError_t launch_merge(const Writer& writer, const Rows& a_rows, const Index* a_columns, const Rows& b_rows,
                         const Index* b_columns, ResultOffsets offsets, SparseStatus* status,
                         const Execution& execution, const DeviceLimits& device = DeviceLimits::current()) {
  constexpr TileShape largest = Writer::needs.shape_on(hopper);
  constexpr int shared_bytes = WindowPair<Index>::bytes_for(largest.capacity()) + Writer::value_bytes +
                               sizeof(typename Writer::Shared) + sizeof(OffsetWriter<largest.threads, 1>);
  static_assert(shared_bytes < 48 << 10, "the value type is too large for a sparse sum's shared memory");
  const bool has_status = status != nullptr || execution.needed_bytes != nullptr;
  if (!a_rows.valid() || !b_rows.valid() || a_rows.count() != b_rows.count() || writer.capacity() < 0 ||
      !has_status) {
    return cudaErrorInvalidValue;
  }
  using Job = MergeJob<Writer>;
  const TileShape shape = Job::needs.shape_on(device.architecture_of<merge_rows<Job>>());
  MergePlan<Index> plan{a_rows, b_rows, a_columns, b_columns, shape.capacity()};
  const std::int64_t most_tiles =
      Job::tuning.evens_out ? plan.even_out(device.sms, shape.blocks_per_sm) : plan.tiles();
  if (execution.covers_smaller)
    return measure_up_to<MergePlan<Index>, typename Job::Tree>(most_tiles, execution);
  return detail::launch_tiles<merge_rows<Job>>(Job{writer, offsets, status}, plan, shape.threads, device,
                                               execution);
}

}  // namespace rowbench::detail
