// The type in which items are combined.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <concepts>
#include <type_traits>

namespace rowbench {
namespace detail {

template <class T>
concept ReadsAsFloat = requires(const T value) {
  requires sizeof(T) == 2;
  value.operator float();
};

// clang-format off
template <class T>
[[deprecated("this type accumulates in 16 bits: specialise rowbench::Accumulator to say what it should use")]]
__host__ __device__ constexpr bool stays_narrow() { return true; }
// clang-format on

/// An operator that is written for such a type can be given floats only if they convert implicitly.
template <class T>
__host__ __device__ constexpr bool widens_to_float() {
  if constexpr (!ReadsAsFloat<T>) {
    return false;
  } else if constexpr (std::convertible_to<float, T>) {
    return true;
  } else {
    return !stays_narrow<T>();
  }
}

template <class T, class Op>
struct AccumulatingIn {
  mutable Op op;

  __device__ auto operator()(const T& a, const T& b) const { return op(a, b); }
};

}  // namespace detail

/// What items of type T are converted to before they are combined. That is float for a 16-bit type that
/// converts to and from it, such as `__half` or PyTorch's `at::Half`, and otherwise T. Specialise it for a
/// type of your own.
template <class T>
struct Accumulator {
  using Type = std::conditional_t<detail::widens_to_float<T>(), float, T>;
};
template <>
struct Accumulator<__half> : Accumulator<float> {};
template <>
struct Accumulator<__nv_bfloat16> : Accumulator<float> {};

/// An operator that makes one call accumulate in T, whatever its other types.
template <class T, class Op>
detail::AccumulatingIn<T, Op> accumulate_in(Op op) {
  return {op};
}

}  // namespace rowbench
