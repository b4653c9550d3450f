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

/// One predicated instruction, of which the compiler would make two.
template <std::integral Word>
ROWBENCH_HOST_DEVICE void add_if(unsigned condition, Word& sum, std::type_identity_t<Word> term) {
#ifdef __CUDA_ARCH__
  asm("{.reg .pred p; setp.eq.s32 p, %1, 0; @!p add.u32 %0, %0, %2;}"
      : "+r"(sum)
      : "r"(condition), "r"(term));
#else
  if (condition != 0) sum += term;
#endif
}

/// Indexing by bytes spares each step of a walk a multiplication.
template <class T>
ROWBENCH_HOST_DEVICE T* bytes_past(T* origin, int bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(origin) + bytes);
}

ROWBENCH_HOST_DEVICE inline int bytes_between(const void* from, const void* to) {
  return static_cast<int>(static_cast<const char*>(to) - static_cast<const char*>(from));
}

ROWBENCH_HOST_DEVICE inline int count_bits(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
  return __popc(mask);
#else
  return std::popcount(mask);
#endif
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
