#pragma once

#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/tiled/transform_kernel.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/operators.cuh>

namespace rowbench {

/// Maps `count` items of N inputs to M outputs, of any types. `in` and `out` are single iterators or zips.
/// An output may be one of the inputs, but must not overlap one in any other way. It needs no scratch.
///
/// `function` has any of these forms:
///
///     Out operator()(A a, B b)                    returns the output, or a tuple of the outputs
///     Out operator()(tuple<A, B> in)
///     void operator()(A a, B b, X& x, Y& y)       writes the outputs, which it may also read or leave alone
///     void operator()(tuple<A&, B&, X&, Y&> all)  as for thrust::for_each over one zip
///
/// A `thrust::zip_function` may wrap the first or the third. What the function writes to an input is stored
/// too; if that input is read-only, the kernel fails an assertion. A generic lambda of the last form must say
/// `-> void`.
template <DeviceIterator In, DeviceIterator Out, class Function>
[[nodiscard]] cudaError_t transform(In in, Out out, std::int64_t count, Function function,
                                    const Execution& execution = {}) {
  const auto inputs = detail::as_zip(detail::unwrap(in));
  return detail::transform(inputs, detail::as_zip(detail::unwrap(out)), count,
                           detail::without_adaptor(inputs, function), execution);
}

template <DeviceIterator It, class... Rest>
requires detail::lacks<std::int64_t, Rest...> cudaError_t transform(It, It, Rest...) {
  return detail::refuse_thrust_order<It>();
}

}  // namespace rowbench
