// What the tuned kernel and the baselines have in common for each reduction.
#pragma once

#include <cuda/std/limits>

#include <rowbench/detail/core/values.cuh>
#include <rowbench/operators.cuh>

#include "conformance/primitives/ranges.cuh"

namespace rowbench::suite {

struct Square {
  template <class T>
  __host__ __device__ T operator()(T value) const {
    return Times{}(value, value);
  }
};

template <class T>
using TotalOf = detail::Widened<T>;

template <class Op, class T>
constexpr TotalOf<T> identity_of() {
  using Limits = cuda::std::numeric_limits<TotalOf<T>>;
  if constexpr (std::is_same_v<Op, Minimum>) {
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  } else if constexpr (std::is_same_v<Op, Maximum>) {
    return std::is_integral_v<T> ? Limits::lowest() : static_cast<TotalOf<T>>(0 - Limits::infinity());
  } else {
    return 0;
  }
}

}  // namespace rowbench::suite
