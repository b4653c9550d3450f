// A recurrence and its gradients as scans by `Affine`.
#pragma once

#include <rowbench/detail/dispatch/scan.cuh>
#include <rowbench/operators.cuh>

namespace rowbench::detail {

/// A row's first step is applied to its own state.
template <class It>
struct FromStates : Inclusive {
  It states;

  __device__ auto operator()(std::int64_t row) const {
    return cuda::std::tuple(1, detail::read_item(states + row));
  }
};

/// With g the gradient of h, what a step passes back to the state before it is a (g + what it was passed).
/// That is an exclusive scan from the row's end, which needs no factor but its own. An item is a, g and the
/// h before it.
template <class T>
struct Gradients : cuda::std::tuple<T, T> {};

template <class T>
struct ScanView<Gradients<T>> {
  template <class Item>
  using Seed = cuda::std::tuple<T, T>;
  template <class Total, class Item>
  using Result = cuda::std::tuple<T, T, T>;

  __device__ static cuda::std::tuple<T, T> term(const auto& item) {
    const auto [a, g, h] = detail::convert<cuda::std::tuple<T, T, T>>(item);
    return {a, Times{}(a, g)};
  }
  __device__ static cuda::std::tuple<T, T, T> result(const auto& later, const auto& item,
                                                     bool is_first_step) {
    const auto [a, g, h] = detail::convert<cuda::std::tuple<T, T, T>>(item);
    const T of_b = Plus{}(g, cuda::std::get<1>(detail::plain(later)));
    return {is_first_step ? T{0} : Times{}(of_b, h), of_b, h};
  }
};

/// The iterators of these two are unwrapped.
template <bool Reverse, class A, class B, class H, class Layout, class Init>
cudaError_t recurrence(A a, B b, H h, const Layout& layout, Init init, const Execution& execution) {
  static_assert(std::same_as<Init, Inclusive> || !is_marking<Layout>, "flags and keys give a row no number");
  using Factors = Unused<ValueOf<A>>;
  return ScanCall<Reverse, Zip<A, B>, Zip<Factors, H>, Affine, Init>{
      {{a, b}}, {{Factors{}, h}}, init, {}, execution, DeviceLimits::current()}
      .on(layout);
}

template <bool Reverse, class A, class H, class G, class OfA, class OfB, class Layout>
cudaError_t recurrence_backward(A a, const H* h, G g, OfA of_a, OfB of_b, const Layout& layout,
                                const Execution& execution) {
  static_assert(!std::same_as<Layout, PitchedRows>, "recurrence_backward takes no PitchedRows");
  using T = std::common_type_t<Widened<ValueOf<A>>, Widened<H>, Widened<ValueOf<G>>>;
  const auto before = [&] {
    const std::int64_t step = detail::step_of(layout);
    if constexpr (Reverse)
      return Lagged<H, ArrayEnd<H>>{h + step, {h, detail::as_vectors(layout)}};
    else
      return Lagged<H, ArrayStart<H>>{h - step, {h}};
  }();
  return ScanCall<!Reverse, Zip<A, G, std::decay_t<decltype(before)>>, Zip<OfA, OfB, Unused<H>>, Affine,
                  Gradients<T>>{{{a, g, before}}, {{of_a, of_b, {}}},     {{1, 0}}, {},
                                execution,        DeviceLimits::current()}
      .on(layout);
}

/// The gradients that involve the initial states, by a thread for each row.
template <class A, class States, class OfA, class OfStates, class OfB>
__global__ void finish_gradients(VectorRows vectors, bool reverse, A a, States states, OfA of_a,
                                 OfStates of_states, OfB of_b) {
  using T = std::common_type_t<Widened<ValueOf<A>>, Widened<ValueOf<States>>, Widened<ValueOf<OfB>>>;
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x, row = index / vectors.inner;
  if (row >= vectors.rows.count()) return;
  const std::int64_t begin = vectors.rows.begin(row), end = vectors.rows.begin(row + 1),
                     first = ((reverse ? end - 1 : begin) - row) * vectors.inner + index;
  if (begin == end) return detail::write_item(of_states, index, T{0});
  const auto read = [](auto at) { return detail::convert<T>(detail::read_item(at)); };
  detail::write_item(of_a, first, Times{}(read(of_b + first), read(states + index)));
  detail::write_item(of_states, index, Times{}(read(of_b + first), read(a + first)));
}

}  // namespace rowbench::detail
