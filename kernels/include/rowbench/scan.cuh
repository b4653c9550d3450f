// Prefix scans of every row.
//
// `op` is any associative operator. It is applied left to right, and only ever to items and their partial
// results. Numbers accumulate in the common type of the input, the output and the initial value, 16-bit
// floats in float; accumulator.cuh can change that. Results are bit-identical from run to run. `out` may be
// `in`, but must not overlap it in any other way.
//
// `rows` is a `Rows`, or any layout of layouts.hpp. If `in` and `out` are mdspans it is the number of an
// axis, as in NumPy; they must have the same extents and strides, and no gaps.
#pragma once

#include <cuda/std/functional>

#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/dispatch/scan.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/layouts.hpp>
#include <rowbench/operators.cuh>
#include <rowbench/rows.hpp>

namespace rowbench {
namespace detail {

template <class T>
auto log_add_exp() {
  static_assert(cuda::std::is_floating_point_v<T>, "logcumsumexp takes floats");
  return accumulate_in<RunningScaledSum<T>>(typename LogSumExpReduction<T>::Rescale{});
}

}  // namespace detail

/// Each item of `out` becomes the total of its row up to and including it.
template <DeviceArray In, DeviceArray Out, class Op = Plus, ScanLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t inclusive_scan(In in, Out out, const Layout& rows, Op op = {},
                                         const Execution& execution = {}) {
  return detail::scan(in, out, rows, detail::Inclusive{}, op, execution);
}

/// Each item of `out` becomes the total of `init` and the items of its row before it.
template <DeviceArray In, DeviceArray Out, class Init, class Op = Plus, ScanLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t exclusive_scan(In in, Out out, const Layout& rows, Init init, Op op = {},
                                         const Execution& execution = {}) {
  return detail::scan(in, out, rows, init, op, execution);
}

/// These two scan from each row's end: `op` is given the total of the later items first. With a zip iterator
/// they scan tuples.
template <DeviceArray In, DeviceArray Out, class Op = Plus, ScanLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reverse_inclusive_scan(In in, Out out, const Layout& rows, Op op = {},
                                                 const Execution& execution = {}) {
  return detail::scan<true>(in, out, rows, detail::Inclusive{}, op, execution);
}

template <DeviceArray In, DeviceArray Out, class Init, class Op = Plus, ScanLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reverse_exclusive_scan(In in, Out out, const Layout& rows, Init init, Op op = {},
                                                 const Execution& execution = {}) {
  return detail::scan<true>(in, out, rows, init, op, execution);
}

/// Each item of `out` becomes what `logsumexp` gives for its row of floats, up to and including it.
template <DeviceArray In, DeviceArray Out, ScanLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t logcumsumexp(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  return rowbench::inclusive_scan(in, out, rows, detail::log_add_exp<detail::WideItemOf<In>>(), execution);
}

template <DeviceArray In, DeviceArray Out, ScanLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reverse_logcumsumexp(In in, Out out, const Layout& rows,
                                               const Execution& execution = {}) {
  return rowbench::reverse_inclusive_scan(in, out, rows, detail::log_add_exp<detail::WideItemOf<In>>(),
                                          execution);
}

template <DeviceIterator It, class... Rest>
requires detail::lacks_layout<It, Rest...> cudaError_t inclusive_scan(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

template <DeviceIterator It, class... Rest>
requires detail::lacks_layout<It, Rest...> cudaError_t exclusive_scan(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

}  // namespace rowbench
