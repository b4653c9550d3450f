// Masks with a bit for each item of a thread's slice: the consecutive items of a tile that it walks.
#pragma once

#include <bit>
#include <concepts>
#include <type_traits>

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::detail {

/// Has a bit for the boundaries at both ends of each of `Length` items.
template <int Length>
using SliceMask = std::conditional_t<(Length < 32), std::uint32_t, std::uint64_t>;

template <class Mask>
inline constexpr int mask_bits = 8 * sizeof(Mask);

/// The lowest `count` bits, which must be fewer than all.
template <class Mask = std::uint32_t>
ROWBENCH_HOST_DEVICE constexpr Mask low_bits(int count) {
  return (Mask{1} << count) - 1;
}

template <std::unsigned_integral Mask>
ROWBENCH_HOST_DEVICE constexpr bool has_bit(Mask mask, int bit) {
  return (mask & Mask{1} << bit) != 0;
}

/// An optimisation barrier. Without it the compiler recomputes a mask from its operands at each step of an
/// unrolled loop, which can take twice the instructions.
template <std::unsigned_integral Mask>
ROWBENCH_HOST_DEVICE Mask opaque(Mask mask) {
#ifdef __CUDA_ARCH__
  if constexpr (mask_bits<Mask> == 32) {
    asm volatile("" : "+r"(mask));
  } else {
    asm volatile("" : "+l"(mask));
  }
#endif
  return mask;
}

ROWBENCH_HOST_DEVICE inline void set_bit_if(bool condition, std::uint32_t& mask, int bit) {
  mask = opaque(condition ? mask | 1U << bit : mask);
}

/// One more than the highest bit that is set; 0 for none.
ROWBENCH_HOST_DEVICE inline int bit_width(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(mask);
#else
  return static_cast<int>(std::bit_width(mask));
#endif
}

}  // namespace rowbench::detail
