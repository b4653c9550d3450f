// Chooses a reduction's kernel by its layout and its size.
#pragma once

#include <rowbench/detail/columns/column_reduce_job.cuh>
#include <rowbench/detail/direct/direct_reduce.cuh>
#include <rowbench/detail/dispatch/by_layout.cuh>
#include <rowbench/detail/tiled/reduce_job.cuh>
#include <rowbench/detail/vectors/vector_jobs.cuh>
#include <rowbench/detail/vectors/wide_reduce.cuh>

namespace rowbench::detail {

/// The iterators are unwrapped.
template <class In, class Out, class Reduction>
struct ReduceCall {
  In in;
  Out out;
  Reduction reduction;
  const Execution& execution;
  const DeviceLimits& device;

  template <class Placement>
  cudaError_t along(const Rows& rows, Placement placement) const {
    if constexpr (Reduction::commutes && std::same_as<Placement, Adjacent<>>) {
      using Direct = DirectJob<In, Out, Reduction>;
      const int blocks = device.resident_blocks<reduce_long_rows<Direct>>(DirectPlan::threads);
      if (execution.covers_smaller) {
        note_scratch(execution,
                     DirectPlan::most_spans(rows, blocks) * sizeof(Mailbox<typename Reduction::Total>));
      } else if (const auto plan = DirectPlan::choose(rows, blocks, Direct::work)) {
        return detail::launch_direct(Direct{reduction, in, out}, {*plan, rows.offsets()}, device, execution);
      }
    }
    return detail::launch_rows(ReduceJob<In, Out, Reduction, Placement>{reduction, in, out, placement}, rows,
                               device, execution);
  }

  cudaError_t across(const Axis& axis) const {
    // A tile has no asynchronous copy for the 16-bit items at the ends of a strip's unaligned lines.
    if constexpr (TileImage<In>::narrowest_bytes == 2 && sizeof(typename Reduction::Carried) <= 16) {
      if (!execution.covers_smaller && 2 * axis.inner > strip_bytes &&
          2 * axis.inner % async_copy::granule != 0 &&
          axis.packed().items() > device.l2_bytes / TileImage<In>::item_bytes)
        return wide(detail::as_vectors(axis));
    }
    return detail::launch_columns(ColumnReduceJob<In, Out, Reduction>{reduction, in, out}, axis, device,
                                  execution);
  }

  cudaError_t across(const VectorRows& vectors) const {
    if (vectors.inner >= least_wide) return wide(vectors);
    const VectorReduceJob<In, Out, Reduction> job{reduction, in, out, {vectors.rows.items(), vectors.inner}};
    return detail::launch_rows(job, vectors, device, execution);
  }

  cudaError_t wide(const VectorRows& vectors) const {
    return detail::launch_wide(WideReduceJob<In, Out, Reduction>{reduction, in, out}, vectors, device,
                               execution);
  }
};

template <class In, class Out, class Layout, class Reduction>
cudaError_t reduce(In in, Out out, const Layout& layout, Reduction reduction, const Execution& execution,
                   const DeviceLimits& device = DeviceLimits::current()) {
  const ReduceCall<FirstOf<In>, FirstOf<Out>, Reduction> call{detail::first_of(in), detail::first_of(out),
                                                              reduction, execution, device};
  return detail::by_layout<false>(
      detail::resolve<true>(layout, in, out), execution,
      [&](const Rows& rows, auto placement) { return call.along(rows, placement); },
      [&](const auto& strided) { return call.across(strided); });
}

}  // namespace rowbench::detail
