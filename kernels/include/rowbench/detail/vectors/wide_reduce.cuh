// Reduces rows of wide vectors. A thread walks its column of a tile straight from global memory, so a tile
// can be far longer than shared memory would allow, and pays for its carries that much less often.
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

  static constexpr Tuning tuning = wide_tuning;
  static constexpr int threads = tuning.threads;
  /// Wide totals need more registers.
  static constexpr int blocks_per_sm = lesser(sizeof(Total) <= 4    ? +tuning.blocks_per_sm
                                              : sizeof(Total) <= 16 ? 8
                                                                    : 1,
                                              room_on(compiled_architecture).threads / threads);

  struct Shared {
    Words<Carried> cells[threads];
    int ends[wide_lines +
             3];  ///< Of the rows that end in the tile, and then -1. Two rows take no room in a plan.
  };

  /// Of the rows that reach beyond a tile: its part of the one that ends there, and of the one that goes on.
  struct OpenRows {
    Total first = blank<Total>(), last = blank<Total>();
  };

  In in;
  Out out;

  /// Writes the column's result for each row that lies wholly in the tile.
  __device__ OpenRows walk(const VectorTile& tile, const int* ends, std::int64_t inner,
                           std::int64_t column) const {
    const Out results = out + (tile.first_row * inner + column);
    OpenRows open;
    int row = 0, begin = 0, end = ends[0];
    const auto close_rows_at = [&](int line) {
#pragma unroll 1
      for (; end == line; begin = end, end = ends[++row]) {
        if (row == 0 && tile.link.takes_carry()) {
          open.first = open.last;
        } else {
          detail::write_item(results, row * inner,
                             begin < end ? this->close(open.last, begin) : this->empty());
        }
      }
    };
    detail::read_column<tuning.most_items_per_thread, true>(
        in + (tile.begin * inner + column), inner, tile.count, [&](int line, const auto& value) {
          close_rows_at(line);
          open.last = detail::with_item(this->op, open.last, this->term(value, line), line == begin);
        });
    close_rows_at(tile.count);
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
  const ColumnLane lane(Job::threads, Job::threads, tile.width);
  const std::int64_t column = tile.column + lane.column;
  for (int row = threadIdx.x; row <= tile.ended_rows; row += Job::threads)
    shared.ends[row] = row < tile.ended_rows ? plan.begin_of(tile.first_row + row + 1) - tile.begin : -1;
  __syncthreads();
  const auto open =
      lane.exists ? job.walk(tile, shared.ends, plan.inner(), column) : typename Job::OpenRows{};
  tiling.finish_preparing(arrival);

  const bool closes = tile.ended_rows > 0;
  const auto carry = tiling.tree.exchange(shared.cells, lane, tile, plan.inner(),
                                          job.carried(open.last, tile.begin), closes, job.op);
  if (closes && carry.present) {
    const auto whole = job.op(carry.value, job.carried(open.first, tile.begin));
    detail::write_item(job.out, tile.first_row * plan.inner() + column,
                       job.close(whole, plan.begin_of(tile.first_row)));
  }
}

template <class Job>
cudaError_t launch_wide(const Job& job, const VectorRows& vectors, const DeviceLimits& device,
                        const Execution& execution) {
  if (!vectors.valid()) return cudaErrorInvalidValue;
  return detail::launch_strips<reduce_wide_vectors<Job>, typename Job::Plan>(
      job, vectors.rows, Strips::wide(vectors.inner), wide_tuning.threads, device, execution);
}

}  // namespace rowbench::detail
