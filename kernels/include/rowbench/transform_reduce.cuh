// Reductions of every row to one item of `out`, in one pass. `Rows{1, n}` reduces a whole array.
// Results are bit-identical from run to run. `out` must not overlap the input.
#pragma once

#include <cuda/std/functional>

#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/tiled/reduce_job.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/operators.cuh>
#include <rowbench/rows.hpp>

namespace rowbench {

/// Each row gives the total of `init` and `function(item)` for its items; an empty row gives `init`.
///
/// `op` is any associative operator. It is applied left to right, and only ever to real terms and their
/// partial results, in the type of `init`. 16-bit floats are widened to float first, both there and for
/// `function`. For several inputs pass a zip iterator: `function` takes its tuple, or the fields as separate
/// arguments. It may be called more than once for an item.
///
/// On numbers, the operators of operators.cuh and `cuda::std::plus` are known to commute, and may be applied
/// in any order.
template <DeviceIterator In, DeviceIterator Out, class Init, class Op, class Function>
[[nodiscard]] cudaError_t transform_reduce(In in, Out out, const Rows& rows, Init init, Op op,
                                           Function function, const Execution& execution = {}) {
  return detail::reduce(in, out, rows,
                        detail::TransformReduction<Init, Op, Function>{{}, init, {op}, function}, execution);
}

/// `transform_reduce` of the items as they are.
template <DeviceIterator In, DeviceIterator Out, class Init, class Op = Plus>
[[nodiscard]] cudaError_t reduce(In in, Out out, const Rows& rows, Init init, Op op = {},
                                 const Execution& execution = {}) {
  return rowbench::transform_reduce(in, out, rows, init, op, cuda::std::identity{}, execution);
}

/// The column of each row's first maximum, a NaN counting as the largest; -1 for an empty row.
template <DeviceIterator In>
[[nodiscard]] cudaError_t argmax(In in, std::int64_t* out, const Rows& rows,
                                 const Execution& execution = {}) {
  using T = detail::Widened<detail::ValueOf<detail::Unwrapped<In>>>;
  return detail::reduce(in, out, rows, detail::ArgmaxReduction<T>{}, execution);
}

/// log(sum(exp(x))) of each row of floats, without overflow. An empty row, or one of -inf, gives -inf; a row
/// with a NaN gives NaN; any other row with +inf gives +inf.
template <DeviceIterator In, DeviceIterator Out>
[[nodiscard]] cudaError_t logsumexp(In in, Out out, const Rows& rows, const Execution& execution = {}) {
  using T = detail::Widened<detail::ValueOf<detail::Unwrapped<In>>>;
  static_assert(cuda::std::is_floating_point_v<T>, "logsumexp takes floats");
  return detail::reduce(in, out, rows, detail::LogSumExpReduction<T>{}, execution);
}

}  // namespace rowbench
