#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <rowbench/detail/core/values.cuh>

namespace rowbench::baselines {

struct ToFloat {
  template <class T>
  __host__ __device__ float operator()(T value) const {
    return static_cast<float>(value);
  }
};

/// CUB accumulates in its input's type, so 16-bit floats reach it as floats. Other iterators pass unchanged.
template <class It>
auto widened(It in) {
  using Value = std::remove_cv_t<typename std::iterator_traits<It>::value_type>;
  if constexpr (std::is_pointer_v<It> && !std::is_same_v<Value, detail::Widened<Value>>) {
    return thrust::make_transform_iterator(in, ToFloat{});
  } else {
    return in;
  }
}

}  // namespace rowbench::baselines
