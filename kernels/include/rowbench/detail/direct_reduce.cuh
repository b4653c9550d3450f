// The kernel for small reductions whose operator commutes. What counts there is the time to the last result,
// so threads read global memory directly, and run a fraction of the row engine's instructions.
#pragma once

#include <cooperative_groups.h>

#include <rowbench/detail/direct_plan.hpp>
#include <rowbench/detail/iterators.cuh>
#include <rowbench/detail/launch.cuh>

namespace rowbench::detail {

/// Besides what ReduceJob asks of a Reduction, this needs `merge`: its `op`, for totals in any order.
template <class In, class Out, class Reduction>
struct DirectJob : Reduction {
  using Total = typename Reduction::Total;
  using Value = ValueOf<In>;

  In in;
  Out out;

  /// One member's total of a team's items.
  __device__ Partial<Total> fold(const DirectPlan& plan, ItemRange items, int member) const {
    constexpr int most = clamped<int>(64 / sizeof(Value), 2, DirectPlan::batch);
    Partial<Total> total;
    const auto stride =
        static_cast<int>(opaque(1U << plan.team_bits));  // Multiplying by it is cheaper than shifting.
    int first = items.begin + member, count = (items.end - first + stride - 1) >> plan.team_bits;
#pragma unroll 1
    for (; count > most / 2; count -= most, first += most * stride)
      fold_batch<most>(total, first, stride, count);
    if (count > 0) fold_batch<most / 2>(total, first, stride, count);
    return total;
  }

  /// All of a batch is read before any of it is used, so that the reads overlap.
  template <int Most>
  __device__ void fold_batch(Partial<Total>& total, int first, int stride, int count) const {
    Words<Value> values[Most];
    const In at = in + first;
#pragma unroll
    for (int j = 0; j < Most; ++j) {
      if (j == 0 || j < count) values[j] = Words<Value>::of(read_item(at + std::int64_t{j} * stride));
    }
    total = total.then(this->term(values[0].value(), first), this->op);
#pragma unroll
    for (int j = 1; j < Most; ++j) {
      if (j < count) total.value = this->op(total.value, this->term(values[j].value(), first + j * stride));
    }
  }

  /// Gives a team's first member the total of the first `active`. Called by the whole block, at most once.
  __device__ Total across_team(Total total, int team, int member, int active) const {
    active = lesser(active, team);
    total = across_lanes(total, lesser(active - member, warp_size - lane_index()));
    if (team <= warp_size) return total;
    __shared__ Words<Total> of_warp[DirectPlan::threads / warp_size];
    if (lane_index() == 0) of_warp[warp_index()] = Words<Total>::of(total);
    __syncthreads();
    if (member >= warp_size) return total;
    const int onward = ceil_div<unsigned>(active, warp_size) - member;
    return across_lanes(onward > 0 ? of_warp[warp_index() + member].value() : total, onward);
  }

  /// The total of `onward` lanes from this one on.
  __device__ Total across_lanes(Total total, int onward) const {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const Total later = shuffle(total, lane_index() + distance);
      if (distance < onward) total = this->merge(total, later);
    }
    return total;
  }
};

/// What the kernel is given besides its job.
struct DirectGrid {
  DirectPlan plan;
  Offsets<const void> offsets;
  void* span_totals;
  int first_block;  ///< Of the plan's: those of the rows come first.
  bool together;    ///< Otherwise the spans have a launch of their own, before the rows.

  __device__ ItemRange items_of(int row) const {
    if (!offsets) return {row * plan.columns, (row + 1) * plan.columns};
    return {offset(row), offset(row + 1)};
  }

  /// Called by whole warps.
  __device__ int row_at(int item) const {
    if (!offsets) return static_cast<unsigned>(item) / plan.columns;
    return WideSearch<Lanes>{{5}}(0, plan.rows - 1, [&](int row) { return offset(row + 1) <= item; });
  }

  __device__ int offset(int row) const { return low_word(offsets.data(), offsets.width(), row); }
};

template <class Job>
__global__ __launch_bounds__(
    DirectPlan::threads,
    within_sm(direct_tuning.blocks_per_sm,
              DirectPlan::threads)) void reduce_directly(const __grid_constant__ Job job,
                                                         const __grid_constant__ DirectGrid grid) {
  const DirectPlan& plan = grid.plan;
  auto* const span_totals = static_cast<Words<typename Job::Total>*>(grid.span_totals);
  const int block = grid.first_block + blockIdx.x, member = threadIdx.x & (plan.team() - 1);
  const bool has_rows = block < plan.row_blocks;
  const int index =
      ((has_rows ? block : block - plan.row_blocks) * plan.threads + threadIdx.x) >> plan.team_bits;

  ItemRange row, part;
  if (has_rows) {
    if (index < plan.rows) row = grid.items_of(index);
    part = plan.own_part(row);
  } else if (index < plan.spans) {
    part = plan.span_part(index, grid.items_of(grid.row_at(index << plan.span_bits)));
  }
  cooperative_groups::grid_group::arrival_token arrival{};
  if (grid.together && has_rows) arrival = cooperative_groups::this_grid().barrier_arrive();
  auto total = job.fold(plan, part, member);
  int active = part.length();

  if (plan.spans > 0 && has_rows && __syncthreads_or(part.end != row.end)) {
    if (grid.together) cooperative_groups::this_grid().barrier_wait(cuda::std::move(arrival));
    const int first = plan.first_span_from(part.end), end = plan.first_span_from(row.end);
    active = greater(active, end - first);
#pragma unroll 4
    for (int span = first + member; span < end; span += plan.team())
      total = total.then(span_totals[span].value(), job.op);
  }

  const auto whole = job.across_team(total.value, plan.team(), member, active);
  if (has_rows) {
    if (member == 0 && index < plan.rows)
      write_item(job.out, index, active > 0 ? job.close(whole, row.begin) : job.empty());
    return;
  }
  if (member == 0 && active > 0) span_totals[index] = Words<typename Job::Total>::of(whole);
  if (grid.together) cooperative_groups::this_grid().barrier_arrive();
}

template <class Job>
cudaError_t launch_direct(const Job& job, const Rows& rows, const DirectPlan& plan,
                          const DeviceLimits& device, const Execution& execution) {
  return with_scratch(execution, plan.spans * sizeof(Words<typename Job::Total>), [&](void* scratch) {
    const auto run = [&](int first_block, int blocks, bool together) {
      return launch(reduce_directly<Job>, {blocks, plan.threads, execution.stream, together}, job,
                    DirectGrid{plan, rows.offsets(), scratch, first_block, together});
    };
    if (plan.spans > 0 && device.cooperative) {
      if (const cudaError_t status = run(0, plan.row_blocks + plan.span_blocks, true); !lacked_room(status))
        return status;
    }
    if (const cudaError_t status = run(plan.row_blocks, plan.span_blocks, false)) return status;
    return run(0, plan.row_blocks, false);
  });
}

}  // namespace rowbench::detail
