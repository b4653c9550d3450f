// The recurrence h[i] = a[i] h[i - 1] + b[i] along every row, and its gradients.
//
// These are scans, with the layouts and the promises of scan.cuh. Initial states are one for each row, in the
// shape of a reduction's results, and like the gradients do not go with flags or keys.
#pragma once

#include <rowbench/detail/dispatch/recurrence.cuh>

namespace rowbench {

/// In `reverse`, h[i] = a[i] h[i + 1] + b[i], and a row's first step is its last item.
enum class Direction { forward, reverse };

/// A row's first h is its b. `h` may be `a` or `b`.
template <Direction Steps = Direction::forward, DeviceArray A, DeviceArray B, DeviceArray H,
          ScanLayout<A> Layout = Rows>
[[nodiscard]] cudaError_t recurrence(A a, B b, H h, const Layout& rows, const Execution& execution = {}) {
  return detail::recurrence<Steps == Direction::reverse>(
      detail::first_of(a), detail::first_of(b), detail::first_of(h), detail::resolve<false>(rows, a, b, h),
      detail::Inclusive{}, execution);
}

template <Direction Steps = Direction::forward, DeviceArray A, DeviceArray B, DeviceIterator States,
          DeviceArray H, ReductionLayout<A> Layout = Rows>
[[nodiscard]] cudaError_t recurrence(A a, B b, States initial, H h, const Layout& rows,
                                     const Execution& execution = {}) {
  return detail::recurrence<Steps == Direction::reverse>(
      detail::first_of(a), detail::first_of(b), detail::first_of(h), detail::resolve<false>(rows, a, b, h),
      detail::FromStates<detail::Unwrapped<States>>{{}, detail::unwrap(initial)}, execution);
}

/// The gradients of a and b, in one pass, from that of h. `h` is contiguous, no output may overlap an input,
/// and the rows are not pitched.
template <Direction Steps = Direction::forward, DeviceArray A, DeviceArray H, DeviceArray OfH,
          DeviceArray OfA, DeviceArray OfB, ReductionLayout<A> Layout = Rows>
[[nodiscard]] cudaError_t recurrence_backward(A a, H h, OfH of_h, OfA of_a, OfB of_b, const Layout& rows,
                                              const Execution& execution = {}) {
  return detail::recurrence_backward<Steps == Direction::reverse>(
      detail::first_of(a), detail::first_of(h), detail::first_of(of_h), detail::first_of(of_a),
      detail::first_of(of_b), detail::resolve<false>(rows, a, h, of_h, of_a, of_b), execution);
}

/// The same from initial states, with their gradient. It reads `of_b` back.
template <Direction Steps = Direction::forward, DeviceArray A, DeviceIterator States, DeviceArray H,
          DeviceArray OfH, DeviceArray OfA, DeviceArray OfB, DeviceIterator OfStates,
          ReductionLayout<A> Layout = Rows>
[[nodiscard]] cudaError_t recurrence_backward(A a, States initial, H h, OfH of_h, OfA of_a, OfB of_b,
                                              OfStates of_initial, const Layout& rows,
                                              const Execution& execution = {}) {
  using namespace detail;
  const cudaError_t status = rowbench::recurrence_backward<Steps>(a, h, of_h, of_a, of_b, rows, execution);
  if (status != cudaSuccess || execution.needed_bytes != nullptr) return status;
  constexpr int threads = 256;
  const VectorRows vectors = detail::as_vectors(detail::resolve<false>(rows, a, h));
  return detail::launch(
      finish_gradients<FirstOf<A>, Unwrapped<States>, FirstOf<OfA>, Unwrapped<OfStates>, FirstOf<OfB>>,
      {ceil_div<std::int64_t>(vectors.rows.count() * vectors.inner, threads), threads, execution.stream},
      vectors, Steps == Direction::reverse, detail::first_of(a), detail::unwrap(initial),
      detail::first_of(of_a), detail::unwrap(of_initial), detail::first_of(of_b));
}

}  // namespace rowbench
