// Integer helpers for code that is compiled for the GPU and tested on the CPU.
#pragma once

#if __cplusplus < 202002L
#error "rowbench needs C++20: compile with -std=c++20"
#endif

#include <cstdint>

#ifdef __CUDACC__
#include <cuda/std/version>
#if CCCL_VERSION < 3000000
#error "rowbench needs CCCL 3, which CUDA 12 lacks: link rowbench::kernels, or name its headers with -I"
#endif
#define ROWBENCH_HOST_DEVICE __host__ __device__
#else
#define ROWBENCH_HOST_DEVICE
#endif

#ifdef __CUDA_ARCH__
#define ROWBENCH_UNROLL _Pragma("unroll")
#else
#define ROWBENCH_UNROLL
#endif

namespace rowbench::detail {

inline constexpr int warp_size = 32, cache_line_bytes = 128;

template <class T>
ROWBENCH_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
ROWBENCH_HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
ROWBENCH_HOST_DEVICE constexpr T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class T>
ROWBENCH_HOST_DEVICE constexpr T ceil_div(T a, T b) {
  return (a + b - 1) / b;
}

template <class T>
ROWBENCH_HOST_DEVICE constexpr T round_up(T a, T b) {
  return ceil_div(a, b) * b;
}

/// The first index from `low` to `high` at which `before` stops holding; it is never asked about `high`.
#ifdef __CUDACC__
#pragma nv_exec_check_disable  // `before` may exist on one side only.
#endif
template <class Index, class Before>
ROWBENCH_HOST_DEVICE Index partition_point(Index low, Index high, Before before) {
  while (low < high) {
    const Index middle = low + ((high - low) >> 1);
    if (before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace rowbench::detail
