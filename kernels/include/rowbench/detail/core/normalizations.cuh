// The functions of the library's own normalisations. T is the type in which their items accumulate.
#pragma once

#include <rowbench/detail/core/reductions.cuh>

namespace rowbench::detail {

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

template <class T>
struct RootMeanSquare {
  static_assert(cuda::std::is_floating_point_v<T>, "rms_norm takes floats");
  using Op = Plus;
  static constexpr T init() { return 0; }

  T epsilon;

  __device__ T operator()(T item) const { return item * item; }
  __device__ T operator()(T squares, std::int64_t length) const {
    return 1 / cuda::std::sqrt(squares / static_cast<T>(length) + epsilon);
  }
  __device__ T operator()(T item, T scale) const { return item * scale; }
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
