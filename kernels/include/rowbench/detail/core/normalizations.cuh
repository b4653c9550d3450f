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

/// Each of these is the `term`, the `summarize` and the `function` of `reduce_then_transform`.
template <class T, bool Logarithms>
struct Softmax {
  static_assert(cuda::std::is_floating_point_v<T>, "softmax takes floats");
  using Sums = LogSumExpReduction<T>;
  using Op = typename Sums::Rescale;
  static constexpr ScaledSum<T> init() { return {-cuda::std::numeric_limits<T>::infinity(), 0}; }

  __device__ ScaledSum<T> operator()(T item) const { return {item, 1}; }
  /// The difference makes NaN of a whole row whose largest item is not finite.
  __device__ ScaledSum<T> operator()(const ScaledSum<T>& total, std::int64_t) const {
    const T sum = total.scaled_sum + (total.largest - total.largest);
    return {total.largest, Logarithms ? cuda::std::log(sum) : 1 / sum};
  }
  __device__ T operator()(T item, const ScaledSum<T>& row) const {
    if constexpr (Logarithms) {
      return (item - row.largest) - row.scaled_sum;
    } else if constexpr (std::same_as<T, float>) {
      return Sums::fast_exp(item - row.largest) * row.scaled_sum;
    } else {
      return exp(item - row.largest) * row.scaled_sum;
    }
  }
};

/// Squares span twice the exponents of T. So they are summed at three scales, and a row uses the one that is
/// in range, as in Blue's algorithm for the Euclidean norm.
template <class T>
struct RootMeanSquare {
  static_assert(cuda::std::is_floating_point_v<T>, "rms_norm takes floats");
  /// As a summary, `plain` and `raised` are two factors, whose product may be out of range.
  struct Squares {
    T plain, raised, lowered;
  };
  struct Op {
    __device__ Squares operator()(const Squares& a, const Squares& b) const {
      return {a.plain + b.plain, a.raised + b.raised, a.lowered + b.lowered};
    }
  };
  static constexpr Squares init() { return {}; }

  /// Its square makes the square of the least subnormal normal.
  static constexpr T step = sizeof(T) == 4 ? 0x1p44 : 0x1p282;

  T epsilon;

  __device__ Squares operator()(T item) const {
    const T raised = item * (step * step), lowered = item * (1 / (step * step));
    return {item * item, raised * raised, lowered * lowered};
  }
  __device__ Squares operator()(const Squares& sums, std::int64_t length) const {
    const T count = static_cast<T>(length), plain = sums.plain + count * epsilon;
    const bool is_small = plain < 1 / (step * step), is_large = cuda::std::isinf(plain);
    const T factor = is_small ? step : is_large ? 1 / step : 1, scale = factor * factor;
    const T sum = (is_small   ? sums.raised
                   : is_large ? sums.lowered
                              : sums.plain) +
                  epsilon * scale * scale * count;
    return {factor, factor * (cuda::std::sqrt(count) / cuda::std::sqrt(sum))};
  }
  __device__ T operator()(T item, const Squares& row) const { return item * row.plain * row.raised; }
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
