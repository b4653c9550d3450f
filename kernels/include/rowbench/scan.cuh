// Prefix scans of every row.
//
// `op` is any associative operator. It is applied left to right, and only ever to items and their partial
// results. Numbers accumulate in the common type of the input, the output and the initial value, 16-bit
// floats in float; accumulator.cuh can change that. Results are bit-identical from run to run. `out` may be
// `in`, but must not overlap it in any other way.
#pragma once

#include <cuda/std/functional>

#include <rowbench/detail/tiled/scan_job.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/operators.cuh>
#include <rowbench/rows.hpp>

namespace rowbench {

/// Each item of `out` becomes the total of its row up to and including it.
template <DeviceIterator In, DeviceIterator Out, class Op = Plus>
[[nodiscard]] cudaError_t inclusive_scan(In in, Out out, const Rows& rows, Op op = {},
                                         const Execution& execution = {}) {
  return detail::scan(in, out, rows, detail::Inclusive{}, op, execution);
}

/// Each item of `out` becomes the total of `init` and the items of its row before it.
template <DeviceIterator In, DeviceIterator Out, class Init, class Op = Plus>
[[nodiscard]] cudaError_t exclusive_scan(In in, Out out, const Rows& rows, Init init, Op op = {},
                                         const Execution& execution = {}) {
  return detail::scan(in, out, rows, init, op, execution);
}

template <DeviceIterator It, class... Rest>
requires detail::lacks<Rows, Rest...> cudaError_t inclusive_scan(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

template <DeviceIterator It, class... Rest>
requires detail::lacks<Rows, Rest...> cudaError_t exclusive_scan(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

}  // namespace rowbench
