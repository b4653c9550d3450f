#pragma once

#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/tiled/map_job.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/rows.hpp>

namespace rowbench {

/// Each item of `out` becomes `function(row, column, item)`, which is called once for each, with 64-bit
/// indices.
///
/// For several inputs pass a zip iterator: `function` takes its tuple, or the fields as separate arguments.
/// For several outputs it returns a tuple. `out` may be `in`, but must not overlap it in any other way.
template <DeviceIterator In, DeviceIterator Out, class Function>
[[nodiscard]] cudaError_t transform_rows(In in, Out out, const Rows& rows, Function function,
                                         const Execution& execution = {}) {
  if constexpr (detail::has_no_stream<Function>()) {
    using Job = detail::MapJob<detail::Unwrapped<In>, detail::Unwrapped<Out>, Function>;
    return detail::launch_rows(Job{detail::unwrap(in), detail::unwrap(out), rows, function}, rows,
                               detail::DeviceLimits::current(), execution);
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace rowbench
