// The kernels for small or costly reductions whose operator commutes. What counts there is the time to the
// last result, so threads read global memory directly, and run a fraction of the row engine's instructions.
#pragma once

#include <cooperative_groups.h>

#include <rowbench/detail/direct/direct_job.cuh>
#include <rowbench/detail/schedule/launch_tiles.cuh>

namespace rowbench::detail {

/// The words of a row's offsets and of the first row's, as they were read. With no arithmetic between them,
/// the reads are all in flight at once.
struct RowOffsets {
  unsigned origin_low, origin_high, begin, end;

  __device__ std::int64_t origin() const { return opaque(std::uint64_t{origin_high} << 32 | origin_low); }
  __device__ ItemRange items() const {
    return {static_cast<int>(begin - origin_low), static_cast<int>(end - origin_low)};
  }
};

struct DirectRows {
  DirectPlan plan;
  Offsets<const void> offsets;

  __device__ int member() const { return threadIdx.x & (plan.team() - 1); }
  __device__ int team_index(int block) const {
    return (block * plan.threads + threadIdx.x) >> plan.team_bits;
  }

  /// A row past the last is empty.
  __device__ RowOffsets offsets_of(int row) const {
    const int begin = lesser(row, plan.rows), end = lesser(row + 1, plan.rows);
    if (!offsets)
      return {0, 0, static_cast<unsigned>(begin * plan.columns), static_cast<unsigned>(end * plan.columns)};
    const unsigned origin_high = offsets.width() == 8 ? low_word(offsets.data(), 4, 1) : 0;
    return {low_offset(0), origin_high, low_offset(begin), low_offset(end)};
  }

  /// Of ragged rows. Called by whole warps.
  __device__ ItemRange row_at(unsigned item) const {
    const auto is_before = [&](int row) { return low_offset(row + 1) - low_offset(0) <= item; };
    return offsets_of(WideSearch<Lanes>{}(0, plan.rows - 1, is_before)).items();
  }

  __device__ unsigned low_offset(int row) const { return low_word(offsets.data(), offsets.width(), row); }
};

template <class Job>
__global__ __launch_bounds__(DirectPlan::threads, DirectPlan::resident_blocks) void reduce_short_rows(
    const __grid_constant__ Job job, const __grid_constant__ DirectRows rows) {
  const int row = rows.team_index(blockIdx.x), member = rows.member();
  const RowOffsets offsets = rows.offsets_of(row);
  const ItemRange items = offsets.items();
  const auto own = job.fold(rows.plan, offsets.origin(), items, member);
  const auto total = job.across_team(own.value, rows.plan.team(), member, Job::sharers(items));
  if (member == 0 && row < rows.plan.rows) job.write(row, items, total);
}

/// Runs the plan's blocks from `first_block` on; those of the rows come first. Unless all run `together`, the
/// spans have a launch of their own before the rows.
template <class Job>
__global__ __launch_bounds__(DirectPlan::threads, DirectPlan::resident_blocks) void reduce_long_rows(
    const __grid_constant__ Job job, const __grid_constant__ DirectRows rows,
    Mailbox<typename Job::Total>* span_totals, int first_block, bool together) {
  const DirectPlan& plan = rows.plan;
  const int block = first_block + blockIdx.x, member = rows.member();
  const bool has_rows = block < plan.row_blocks;
  const int index = rows.team_index(has_rows ? block : block - plan.row_blocks);
  const bool has_span = !has_rows && index < plan.spans;
  const RowOffsets offsets = rows.offsets_of(has_rows ? index : plan.rows);

  // A span's team clears its own mailbox, so only the rows that read it need wait at the grid's barrier
  // before their work. The others wait last, since a block that has arrived may not leave without.
  if (has_span && member == 0) span_totals[index].clear();
  auto arrival = together ? cooperative_groups::this_grid().barrier_arrive() : Arrival{};

  const ItemRange row = offsets.items();
  const ItemRange part =
      has_span ? plan.span_part(index, [&](int item) { return rows.row_at(item); }) : plan.own_part(row);
  auto own = job.fold(plan, offsets.origin(), part, member);
  int active = Job::sharers(part);
  const bool reads_spans = has_rows && __syncthreads_or(part.end != row.end);
  if (reads_spans) {
    if (together) cooperative_groups::this_grid().barrier_wait(cuda::std::move(arrival));
    const auto [first, end] = plan.spans_of(index, row);
    active = greater(active, end - first);
#pragma unroll 1
    for (int span = first + member; span < end; span += plan.team())
      own = own.then(span_totals[span].await(), job.op);
  }

  const auto total = job.across_team(own.value, plan.team(), member, active);
  if (member == 0 && has_span && active > 0) span_totals[index].fill(total);
  if (member == 0 && has_rows && index < plan.rows) job.write(index, row, total);
  if (together && !reads_spans) cooperative_groups::this_grid().barrier_wait(cuda::std::move(arrival));
}

template <class Job>
cudaError_t launch_direct(const Job& job, const DirectRows& rows, const DeviceLimits& device,
                          const Execution& execution) {
  using SpanTotal = Mailbox<typename Job::Total>;
  const DirectPlan& plan = rows.plan;
  return with_scratch(execution, plan.spans * sizeof(SpanTotal), [&](void* scratch) {
    if (plan.spans == 0)
      return detail::launch(reduce_short_rows<Job>, {plan.row_blocks, plan.threads, execution.stream}, job,
                            rows);
    auto* const totals = static_cast<SpanTotal*>(scratch);
    const auto grid = [&](int blocks) { return Grid{blocks, plan.threads, execution.stream}; };
    if (device.cooperative) {
      const cudaError_t status = detail::launch_cooperatively(
          reduce_long_rows<Job>, grid(plan.row_blocks + plan.span_blocks), job, rows, totals, 0, true);
      if (!was_too_large(status)) return status;
    }
    if (const cudaError_t status = detail::launch(reduce_long_rows<Job>, grid(plan.span_blocks), job, rows,
                                                  totals, plan.row_blocks, false))
      return status;
    return detail::launch(reduce_long_rows<Job>, grid(plan.row_blocks), job, rows, totals, 0, false);
  });
}

}  // namespace rowbench::detail
