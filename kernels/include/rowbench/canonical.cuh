// Scans and reductions in the canonical order, in which a row's results depend only on its items.
// host_canonical.hpp gives the same bits on the CPU. docs/canonical-order.md gives the order, and what an
// operator must do to keep it.
//
// The arguments are those of scan.cuh and transform_reduce.cuh, but for flags and keys. Scans of zip
// iterators scan tuples. An item, its total and its result may take 32 bytes together.
#pragma once

#include <rowbench/canonical_affine.hpp>
#include <rowbench/detail/dispatch/canonical.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/layouts.hpp>
#include <rowbench/operators.cuh>
#include <rowbench/rounded.hpp>

namespace rowbench::canonical {

template <DeviceArray In, DeviceArray Out, class Op = Plus, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t inclusive_scan(In in, Out out, const Layout& rows, Op op = {},
                                         const Execution& execution = {}) {
  return detail::canonical_scan(in, out, rows, detail::Inclusive{}, op, execution);
}

/// Each result but a row's first is `op(init, the inclusive result before it)`.
template <DeviceArray In, DeviceArray Out, class Init, class Op = Plus, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t exclusive_scan(In in, Out out, const Layout& rows, Init init, Op op = {},
                                         const Execution& execution = {}) {
  return detail::canonical_scan(in, out, rows, init, op, execution);
}

/// These two count their groups from each row's end.
template <DeviceArray In, DeviceArray Out, class Op = Plus, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reverse_inclusive_scan(In in, Out out, const Layout& rows, Op op = {},
                                                 const Execution& execution = {}) {
  return detail::canonical_scan<true>(in, out, rows, detail::Inclusive{}, op, execution);
}

template <DeviceArray In, DeviceArray Out, class Init, class Op = Plus, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reverse_exclusive_scan(In in, Out out, const Layout& rows, Init init, Op op = {},
                                                 const Execution& execution = {}) {
  return detail::canonical_scan<true>(in, out, rows, init, op, execution);
}

/// Each row gives `op(init, the last inclusive result)`, and an empty one `init`. `function` is called once
/// for each item.
template <DeviceArray In, DeviceArray Out, class Init, class Op, class Function,
          ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t transform_reduce(In in, Out out, const Layout& rows, Init init, Op op,
                                           Function function, const Execution& execution = {}) {
  if constexpr (detail::has_no_stream<Init, Op, Function>()) {
    const detail::TransformReduction<Init, Op, Function> reduction{{}, init, {op}, function};
    return detail::canonical_reduce(in, out, rows, reduction, execution);
  } else {
    return cudaErrorInvalidValue;
  }
}

template <DeviceArray In, DeviceArray Out, class Init, class Op = Plus, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reduce(In in, Out out, const Layout& rows, Init init, Op op = {},
                                 const Execution& execution = {}) {
  return canonical::transform_reduce(in, out, rows, init, detail::for_items_of<In, Init>(op),
                                     cuda::std::identity{}, execution);
}

}  // namespace rowbench::canonical
