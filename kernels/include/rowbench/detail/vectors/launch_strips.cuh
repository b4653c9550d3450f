#pragma once

#include <rowbench/detail/schedule/launch_tiles.cuh>
#include <rowbench/detail/vectors/vector_plan.hpp>

namespace rowbench::detail {

/// `launch_tiles` for a VectorPlan.
template <auto Kernel, class Plan, TiledJob Job>
cudaError_t launch_strips(const Job& job, const Rows& rows, const Strips& strips, int threads,
                          const DeviceLimits& device, const Execution& execution) {
  if (execution.covers_smaller) {
    return measure_up_to<TilePlan, typename Job::Tree>(TilePlan::most_tiles(rows, strips.room) * strips.inner,
                                                       execution);
  }
  return detail::launch_tiles<Kernel>(job, Plan(rows, strips), threads, device, execution);
}

}  // namespace rowbench::detail
