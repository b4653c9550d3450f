// Reductions of every row to one item of `out`, in one pass. `Rows{1, n}` reduces a whole array.
// Results are bit-identical from run to run. `out` must not overlap the input.
//
// `rows` is a `Rows`, an `Axis` or `PitchedRows`. If `in` and `out` are mdspans it is the number of an axis,
// as in NumPy. They must have no gaps, and their axes the same order; `out` lacks that axis, or has it with
// an extent of 1.
#pragma once

#include <cuda/std/functional>

#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/dispatch/reduce.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/layouts.hpp>
#include <rowbench/operators.cuh>
#include <rowbench/rows.hpp>

namespace rowbench {

/// Each row gives the total of `init` and `function(item)` for its items; an empty row gives `init`.
///
/// `op` is any associative operator. It is applied left to right, and only ever to real terms and their
/// partial results, in the type of `init`, which must not truncate a term. 16-bit floats are widened to float
/// first, both there and for `function`. For several inputs pass a zip iterator: `function` takes its tuple,
/// or the fields as separate arguments. It may be called more than once for an item.
///
/// On numbers, the operators of operators.cuh and `cuda::std::plus` are known to commute, and may be applied
/// in any order.
template <DeviceArray In, DeviceArray Out, class Init, class Op, class Function,
          ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t transform_reduce(In in, Out out, const Layout& rows, Init init, Op op,
                                           Function function, const Execution& execution = {}) {
  if constexpr (detail::has_no_stream<Init, Op, Function>()) {
    const detail::TransformReduction<Init, Op, Function> reduction{{}, init, {op}, function};
    return detail::reduce(in, out, rows, reduction, execution);
  } else {
    return cudaErrorInvalidValue;
  }
}

/// `transform_reduce` of the items as they are, in the common type of them and `init`.
template <DeviceArray In, DeviceArray Out, class Init, class Op = Plus, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reduce(In in, Out out, const Layout& rows, Init init, Op op = {},
                                 const Execution& execution = {}) {
  return rowbench::transform_reduce(in, out, rows, init, detail::for_items_of<In, Init>(op),
                                    cuda::std::identity{}, execution);
}

/// The column of each row's first maximum, a NaN counting as the largest; -1 for an empty row.
template <DeviceArray In, DeviceArray Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t argmax(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  using T = detail::WideItemOf<In>;
  return detail::reduce(in, out, rows, detail::ArgmaxReduction<T>{}, execution);
}

/// For an `out` that only converts to a pointer, as `nullptr` does.
template <DeviceIterator In, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t argmax(In in, std::int64_t* out, const Layout& rows,
                                 const Execution& execution = {}) {
  return rowbench::argmax<In, std::int64_t*>(in, out, rows, execution);
}

/// The same for the first minimum, a NaN counting as the least.
template <DeviceArray In, DeviceArray Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t argmin(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  return detail::reduce(in, out, rows, detail::ArgmaxReduction<detail::WideItemOf<In>, true>{}, execution);
}

/// log(sum(exp(x))) of each row of floats, without overflow. An empty row, or one of -inf, gives -inf; a row
/// with a NaN gives NaN; any other row with +inf gives +inf.
template <DeviceArray In, DeviceArray Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t logsumexp(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  using T = detail::WideItemOf<In>;
  static_assert(cuda::std::is_floating_point_v<T>, "logsumexp takes floats");
  return detail::reduce(in, out, rows, detail::LogSumExpReduction<T>{}, execution);
}

/// The mean of each row of floats, and its mean squared deviation, in one pass that a large mean does not
/// spoil. A row that is empty or has a NaN gives NaN for both. An infinity gives the mean that its sum does,
/// and NaN for the variance.
template <DeviceArray In, DeviceArray Means, DeviceArray Variances, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t mean_variance(In in, Means means, Variances variances, const Layout& rows,
                                        const Execution& execution = {}) {
  using T = detail::WideItemOf<In>;
  static_assert(cuda::std::is_floating_point_v<T>, "mean_variance takes floats");
  return detail::reduce(
      detail::first_of(in), thrust::make_zip_iterator(detail::first_of(means), detail::first_of(variances)),
      detail::resolve<true>(rows, in, means, variances), detail::MeanVarianceReduction<T>{}, execution);
}

template <DeviceIterator It, class... Rest>
requires detail::lacks_layout<It, Rest...> cudaError_t transform_reduce(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

template <DeviceIterator It, class... Rest>
requires detail::lacks_layout<It, Rest...> cudaError_t reduce(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

}  // namespace rowbench
