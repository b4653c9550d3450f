// Reduces rows of vectors that are wide enough to be read in whole sectors. A thread walks a slice of its
// column straight from global memory, so a tile can be far longer than shared memory would allow, and pays
// for its carries that much less often.
#pragma once

#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/vectors/launch_strips.cuh>
#include <rowbench/detail/vectors/read_column.cuh>
#include <rowbench/detail/vectors/vector_tree.cuh>

namespace rowbench::detail {

template <class In, class Out, ReductionOf<ValueOf<In>> Reduction>
struct WideReduceJob : Reduction {
  using Total = typename Reduction::Total;
  using Carried = typename Reduction::Carried;
  using Tree = VectorTree<Carried>;
  using Plan = VectorPlan<false>;
  using Item = Arriving<In>;

  static constexpr Tuning tuning = wide_tuning;
  static constexpr int threads = tuning.threads, batch = column_batch<In>(tuning.most_items_per_thread);
  /// Wide totals need more registers. A spill in the walk costs a tenth of the speed.
  static constexpr int blocks_per_sm = lesser(sizeof(Total) <= 4    ? +tuning.blocks_per_sm
                                              : sizeof(Total) <= 16 ? 8
                                                                    : 1,
                                              room_on(compiled_architecture).threads / threads);

  struct Shared {
    Words<Carried> cells[threads];
    /// Of the rows that end in the tile, and then INT_MAX. Two rows take no room in a plan.
    int ends[wide_rows + 3];
  };

  /// The rows that reach beyond a slice.
  struct OpenRows {
    Total first = blank<Total>();  ///< Its part of the row that began before it, if that ends in it.
    int first_row = -1;            ///< That row, in the tile.
    Total last = blank<Total>();   ///< Its part of the row of its last line.
    int last_begin;                ///< Where that row begins in the tile, or 0.
  };

  In in;
  Out out;

  /// Writes the column's result for each row that lies wholly in the `count` lines from `start`. Empty rows
  /// between two slices belong to the earlier.
  __device__ OpenRows walk(const VectorTile& tile, const int* ends, std::int64_t inner, std::int64_t column,
                           int start, int count) const {
    const Out results = out + (tile.first_row * inner + column);
    int row = start == 0 ? 0 : detail::partition_point(0, tile.ended_rows, [&](int each) {
      return ends[each] <= start;
    });
    const int first_begin = row > 0 ? ends[row - 1] : 0;
    const int open_row = first_begin < start || (row == 0 && tile.link.takes_carry()) ? row : -1;
    OpenRows open;
    int begin = 0, end = ends[row] - start;  // From the slice's start, which saves an addition for each item.
    const auto close_rows_at = [&](int line) {
#pragma unroll 1
      for (; end == line; begin = end, end = ends[++row] - start) {
        if (row == open_row) {
          open.first = open.last;
        } else {
          detail::write_item(results, row * inner,
                             begin < end ? this->close(open.last, start + begin) : this->empty());
        }
      }
    };
    const auto add = [&](int line, const Item& item, bool is_head) {
      open.last = detail::with_item(this->op, open.last, this->term(item.value, start + line), is_head);
    };
    // A whole batch needs no test of the slice's end, and one within a row no test at all.
    const auto add_batch = [&](int first, int taken) {
      Item items[batch];
      detail::read_batch<true>(items, in + ((tile.begin + start + first) * inner + column), inner, taken);
      if (taken == batch && begin < first && first + batch <= end) {
#pragma unroll
        for (int j = 0; j < batch; ++j) add(first + j, items[j], false);
        return;
      }
#pragma unroll
      for (int j = 0; j < batch && j < taken; ++j) {
        close_rows_at(first + j);
        add(first + j, items[j], first + j == begin);
      }
    };
    const int rest = count % batch;
#pragma unroll 1
    for (int first = 0; first < count - rest; first += batch) add_batch(first, batch);
    if (rest > 0) add_batch(count - rest, rest);
    open.last_begin = row == open_row ? first_begin : start + begin;
    close_rows_at(count);
    if (row > open_row) open.first_row = open_row;
    return open;
  }
};

template <class Job>
__global__ __launch_bounds__(Job::threads, Job::blocks_per_sm) void reduce_wide_vectors(
    const __grid_constant__ Job job,
    const __grid_constant__ Tiling<typename Job::Plan, typename Job::Tree> tiling) {
  __shared__ typename Job::Shared shared;
  __shared__ typename Tiling<typename Job::Plan, typename Job::Tree>::Shared tiling_shared;

  const auto& plan = tiling.plan;
  const auto arrival = tiling.begin_preparing();
  const VectorTile tile = plan.tile(tiling.take_index(tiling_shared), tiling_shared.around);
  const ColumnLane lane(tile.pitch, Job::threads, tile.width);
  const std::int64_t column = tile.column + lane.column;
  for (int row = threadIdx.x; row <= tile.ended_rows; row += Job::threads)
    shared.ends[row] = row < tile.ended_rows ? plan.begin_of(tile.first_row + row + 1) - tile.begin : INT_MAX;
  __syncthreads();
  const int length = greater(ceil_div(tile.count, lane.groups), 1), start = lane.group * length,
            groups = greater(ceil_div(tile.count, length), 1);
  auto open = lane.exists && lane.group < groups ? job.walk(tile, shared.ends, plan.inner(), column, start,
                                                            lesser(length, tile.count - start))
                                                 : typename Job::OpenRows{.last_begin = start};
  tiling.finish_preparing(arrival);

  if (groups > 1) {
    const GroupScan<typename Job::Total> tails(shared.cells, lane, groups, open.last,
                                               lane.group - open.last_begin / length, job.op);
    if (open.first_row >= 0 && lane.group > 0) open.first = job.op(tails.above(), open.first);
    if (lane.exists) open.last = tails.last();
  }
  const auto carry = tiling.tree.exchange(shared.cells, lane, tile, plan.inner(),
                                          job.carried(open.last, tile.begin), tile.ended_rows > 0, job.op);
  if (open.first_row < 0) return;
  const std::int64_t row = tile.first_row + open.first_row;
  auto whole = job.carried(open.first, tile.begin);
  if (open.first_row == 0 && carry.present) whole = job.op(carry.value, whole);
  detail::write_item(job.out, row * plan.inner() + column, job.close(whole, plan.begin_of(row)));
}

template <class Job>
cudaError_t launch_wide(const Job& job, const VectorRows& vectors, const DeviceLimits& device,
                        const Execution& execution) {
  if (!vectors.valid()) return cudaErrorInvalidValue;
  return detail::launch_strips<reduce_wide_vectors<Job>, typename Job::Plan>(
      job, vectors.rows, Strips::wide(vectors.inner), wide_tuning.threads, device, execution);
}

}  // namespace rowbench::detail
