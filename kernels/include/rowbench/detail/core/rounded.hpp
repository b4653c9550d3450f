#pragma once

#include <type_traits>

#include <rowbench/detail/core/basics.hpp>

namespace rowbench {

/// The value itself, but no compiler can fuse the operation that made it with the next: `rounded(a * h) + b`.
template <class T>
ROWBENCH_HOST_DEVICE T rounded(T value) {
#ifdef __CUDA_ARCH__
  // An addition that names its rounding is never fused, and adding -0 changes nothing.
  if constexpr (std::is_same_v<T, float>) asm("add.rn.f32 %0, %0, 0f80000000;" : "+f"(value));
  if constexpr (std::is_same_v<T, double>) asm("add.rn.f64 %0, %0, 0d8000000000000000;" : "+d"(value));
  return value;
#else
  if constexpr (std::is_floating_point_v<T>) {
    const volatile T stored = value;
    return stored;
  } else {
    return value;
  }
#endif
}

}  // namespace rowbench
