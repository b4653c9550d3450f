// Chooses a reduction's kernel by its layout and its size.
#pragma once

#include <rowbench/detail/columns/column_reduce_job.cuh>
#include <rowbench/detail/direct/direct_reduce.cuh>
#include <rowbench/detail/dispatch/arrays.cuh>
#include <rowbench/detail/tiled/reduce_job.cuh>
#include <rowbench/detail/vectors/vector_jobs.cuh>

namespace rowbench::detail {

/// The iterators are unwrapped.
template <class In, class Out, class Reduction>
struct ReduceCall {
  In in;
  Out out;
  Reduction reduction;
  const Execution& execution;
  const DeviceLimits& device;

  cudaError_t on(const Rows& rows) const {
    if constexpr (Reduction::commutes) {
      using Direct = DirectJob<In, Out, Reduction>;
      const int blocks = device.resident_blocks<reduce_long_rows<Direct>>(DirectPlan::threads);
      if (execution.covers_smaller) {
        note_scratch(execution,
                     DirectPlan::most_spans(rows, blocks) * sizeof(Mailbox<typename Reduction::Total>));
      } else if (const auto plan = DirectPlan::choose(rows, blocks, Direct::work)) {
        return detail::launch_direct(Direct{reduction, in, out}, {*plan, rows.offsets()}, device, execution);
      }
    }
    return in_tiles(rows, Adjacent<>{rows.items()});
  }

  cudaError_t on(const PitchedRows& pitched) const {
    return in_tiles(pitched.packed(), Pitched<>::of(pitched));
  }

  cudaError_t on(const Axis& axis) const {
    if (is_packed(axis) || execution.covers_smaller) {
      const cudaError_t status = on(axis.packed());
      if (status != cudaSuccess || !execution.covers_smaller) return status;
    }
    return detail::launch_columns(ColumnReduceJob<In, Out, Reduction>{reduction, in, out}, axis, device,
                                  execution);
  }

  cudaError_t on(const VectorRows& vectors) const {
    const VectorReduceJob<In, Out, Reduction> job{reduction, in, out, {vectors.rows.items(), vectors.inner}};
    return detail::launch_rows(job, vectors, device, execution);
  }

  template <class Placement>
  cudaError_t in_tiles(const Rows& rows, Placement placement) const {
    return detail::launch_rows(ReduceJob<In, Out, Reduction, Placement>{reduction, in, out, placement}, rows,
                               device, execution);
  }
};

template <class In, class Out, class Layout, class Reduction>
cudaError_t reduce(In in, Out out, const Layout& layout, Reduction reduction, const Execution& execution,
                   const DeviceLimits& device = DeviceLimits::current()) {
  const ReduceCall<FirstOf<In>, FirstOf<Out>, Reduction> call{detail::first_of(in), detail::first_of(out),
                                                              reduction, execution, device};
  return call.on(detail::resolve<true>(layout, in, out));
}

}  // namespace rowbench::detail
