// Reductions of every row to one item of `out`, in one pass. `Rows{1, n}` reduces a whole array.
// Results are bit-identical from run to run. `out` must not overlap the input.
#pragma once

#include <cuda/std/functional>

#include <rowbench/detail/core/misuse.cuh>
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
  if constexpr (detail::has_no_stream<Init, Op, Function>()) {
    const detail::TransformReduction<Init, Op, Function> reduction{{}, init, {op}, function};
    return detail::reduce(in, out, rows, reduction, execution);
  } else {
    return cudaErrorInvalidValue;
  }
}

/// `transform_reduce` of the items as they are.
template <DeviceIterator In, DeviceIterator Out, class Init, class Op = Plus>
[[nodiscard]] cudaError_t reduce(In in, Out out, const Rows& rows, Init init, Op op = {},
                                 const Execution& execution = {}) {
  return rowbench::transform_reduce(in, out, rows, init, op, cuda::std::identity{}, execution);
}

// clang-format off
/// The same, with a warning that `accumulate_in` silences.
template <DeviceIterator In, DeviceIterator Out, std::integral Init, class Op = Plus>
requires std::floating_point<detail::Widened<detail::ValueOf<detail::Unwrapped<In>>>> &&
    std::same_as<typename detail::Accumulation<Op, Init>::Operator, Op>
[[nodiscard, deprecated("an integer init makes this reduction truncate each float: write 0.0F or 0.0 for 0")]]
cudaError_t reduce(In in, Out out, const Rows& rows, Init init, Op op = {}, const Execution& execution = {}) {
  // clang-format on
  return rowbench::reduce(in, out, rows, init, rowbench::accumulate_in<Init>(op), execution);
}

/// The column of each row's first maximum, a NaN counting as the largest; -1 for an empty row.
template <DeviceIterator In, DeviceIterator Out>
[[nodiscard]] cudaError_t argmax(In in, Out out, const Rows& rows, const Execution& execution = {}) {
  using T = detail::Widened<detail::ValueOf<detail::Unwrapped<In>>>;
  return detail::reduce(in, out, rows, detail::ArgmaxReduction<T>{}, execution);
}

/// For an `out` that only converts to a pointer, as `nullptr` does.
template <DeviceIterator In>
[[nodiscard]] cudaError_t argmax(In in, std::int64_t* out, const Rows& rows,
                                 const Execution& execution = {}) {
  return rowbench::argmax<In, std::int64_t*>(in, out, rows, execution);
}

/// log(sum(exp(x))) of each row of floats, without overflow. An empty row, or one of -inf, gives -inf; a row
/// with a NaN gives NaN; any other row with +inf gives +inf.
template <DeviceIterator In, DeviceIterator Out>
[[nodiscard]] cudaError_t logsumexp(In in, Out out, const Rows& rows, const Execution& execution = {}) {
  using T = detail::Widened<detail::ValueOf<detail::Unwrapped<In>>>;
  static_assert(cuda::std::is_floating_point_v<T>, "logsumexp takes floats");
  return detail::reduce(in, out, rows, detail::LogSumExpReduction<T>{}, execution);
}

template <DeviceIterator It, class... Rest>
requires detail::lacks<Rows, Rest...> cudaError_t transform_reduce(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

template <DeviceIterator It, class... Rest>
requires detail::lacks<Rows, Rest...> cudaError_t reduce(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

}  // namespace rowbench
