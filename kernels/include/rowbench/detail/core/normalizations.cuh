// What `reduce_then_transform` is given, and the library's own normalisations, whose items accumulate in T.
#pragma once

#include <rowbench/detail/core/reductions.cuh>

namespace rowbench::detail {

/// What is done to each row: `function(item, summarize(its total, its length))`.
template <class Reduction, class Summarize, class Function>
struct Normalization {
  Reduction reduction;
  mutable Summarize summarize;
  mutable Function function;
};

template <class Init, class Op, class Term, class Summarize, class Function>
auto normalization(Init init, Op op, Term term, Summarize summarize, Function function) {
  return Normalization<TransformReduction<Init, Op, Term>, Summarize, Function>{
      {{}, init, {op}, term}, summarize, function};
}

/// Calls a Normalization's function, with a tuple's fields if it does not take the tuple.
template <class Function, class Value, class Total>
__device__ auto with_summary(Function& function, const Value& value, const Total& summary) {
  const auto wide = detail::convert<Widened<Value>>(value);
  const PlainOf<Total> total = detail::plain(summary);
  if constexpr (is_tuple<Value> && !cuda::std::is_invocable_v<Function&, decltype(wide)&, decltype(total)&>) {
    return cuda::std::apply([&](const auto&... field) { return function(field..., total); }, wide);
  } else {
    return function(wide, total);
  }
}

struct TotalAsItIs {
  template <class Total>
  __device__ Total operator()(const Total& total, std::int64_t /*length*/) const {
    return total;
  }
};

/// Of a number that is at most 0.
__device__ inline float exp_of(float x) { return LogSumExpReduction<float>::fast_exp(x); }
__device__ inline double exp_of(double x) { return exp(x); }

/// Each of these is the `term`, the `summarize` and the `function` of `reduce_then_transform`.
template <class T, bool Logarithms>
struct Softmax {
  static_assert(cuda::std::is_floating_point_v<T>, "softmax takes floats");
  using Op = typename LogSumExpReduction<T>::Rescale;
  static constexpr ScaledSum<T> init() { return {-cuda::std::numeric_limits<T>::infinity(), 0}; }

  __device__ ScaledSum<T> operator()(T item) const { return {item, 1}; }
  /// The difference makes NaN of a whole row whose largest item is not finite.
  __device__ ScaledSum<T> operator()(const ScaledSum<T>& total, std::int64_t) const {
    const T sum = total.scaled_sum + (total.largest - total.largest);
    return {total.largest, Logarithms ? cuda::std::log(sum) : 1 / sum};
  }
  __device__ T operator()(T item, const ScaledSum<T>& row) const {
    return Logarithms ? (item - row.largest) - row.scaled_sum
                      : detail::exp_of(item - row.largest) * row.scaled_sum;
  }
};

/// Squares span twice the exponents of T. So they are summed at three scales, and a row uses the one that is
/// in range, as in Blue's algorithm for the Euclidean norm.
template <class T>
struct RootMeanSquare {
  static_assert(cuda::std::is_floating_point_v<T>, "rms_norm takes floats");
  /// Of the items as they are, raised and lowered. As a summary, the first two are factors whose product may
  /// be out of range.
  using Squares = cuda::std::tuple<T, T, T>;
  using Op = Fieldwise<Plus>;
  static constexpr Squares init() { return {}; }

  /// Raising or lowering an item is by its square, which makes the square of the least subnormal normal.
  static constexpr T step = sizeof(T) == 4 ? 0x1p44 : 0x1p282;

  T epsilon;

  __device__ Squares operator()(T item) const {
    const T raised = item * (step * step), lowered = item * (1 / (step * step));
    return {item * item, raised * raised, lowered * lowered};
  }
  __device__ Squares operator()(const Squares& sums, std::int64_t length) const {
    const auto [plain, raised, lowered] = sums;
    const T count = static_cast<T>(length), usual = plain + count * epsilon;
    const bool is_small = usual < 1 / (step * step), is_large = cuda::std::isinf(usual);
    const T factor = is_small ? step : is_large ? 1 / step : 1, scale = factor * factor;
    const T sum = (is_small ? raised : is_large ? lowered : plain) + epsilon * scale * scale * count;
    return {factor, factor * (cuda::std::sqrt(count) / cuda::std::sqrt(sum)), 0};
  }
  __device__ T operator()(T item, const Squares& row) const {
    return item * cuda::std::get<0>(row) * cuda::std::get<1>(row);
  }
};

/// From x and the gradient of y = r x: r (g - y mean(g y)).
template <class T>
struct RootMeanSquareGradient {
  using Total = cuda::std::tuple<T, T, T, T>;
  using Op = Fieldwise<Plus>;
  static constexpr Total init() { return {}; }

  RootMeanSquare<T> forward;

  __device__ Total operator()(T x, T gradient) const {
    const auto [plain, raised, lowered] = forward(x);
    return {plain, raised, lowered, x * gradient};
  }
  __device__ Total operator()(const Total& sums, std::int64_t length) const {
    const auto [plain, raised, lowered, dot] = sums;
    const auto [first, second, unused] = forward(cuda::std::tuple(plain, raised, lowered), length);
    return {first, second, 0, dot * first * second / static_cast<T>(length)};
  }
  __device__ T operator()(T x, T gradient, const Total& row) const {
    const auto [first, second, unused, mean] = row;
    return (gradient - x * first * second * mean) * first * second;
  }
};

template <class T>
struct LogSoftmaxGradient {
  static_assert(cuda::std::is_floating_point_v<T>, "log_softmax_backward takes floats");
  using Op = Plus;
  static constexpr T init() { return 0; }

  __device__ T operator()(T, T gradient) const { return gradient; }
  __device__ T operator()(T sum, std::int64_t) const { return sum; }
  __device__ T operator()(T y, T gradient, T sum) const { return gradient - detail::exp_of(y) * sum; }
};

template <class T>
struct SoftmaxGradient {
  static_assert(cuda::std::is_floating_point_v<T>, "softmax_backward takes floats");
  using Op = Plus;
  static constexpr T init() { return 0; }

  __device__ T operator()(T y, T gradient) const { return y * gradient; }
  __device__ T operator()(T dot, std::int64_t) const { return dot; }
  __device__ T operator()(T y, T gradient, T dot) const { return y * (gradient - dot); }
};

}  // namespace rowbench::detail
