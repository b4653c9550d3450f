// Handling values of any trivially copyable type, which need not have a default constructor.
#pragma once

#include <cstddef>
#include <cstring>

#include <rowbench/detail/core/bits.hpp>
#include <rowbench/detail/core/conversion.cuh>

namespace rowbench::detail {

inline constexpr unsigned all_lanes = ~0U;

__device__ inline int lane_index() { return threadIdx.x % warp_size; }
__device__ inline int warp_index() { return threadIdx.x / warp_size; }
/// threadIdx.x, read here and now. What follows from it is then not worked out before a loop, and kept.
__device__ inline unsigned thread_index_afresh() {
#ifdef __CUDA_ARCH__
  unsigned index = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index;
#else
  return threadIdx.x;
#endif
}
__device__ inline int highest_bit(unsigned mask) { return bit_width(mask) - 1; }
__device__ inline int highest_bit(std::uint64_t mask) { return 63 - __clzll(mask); }

/// The low 32 bits of a 32- or 64-bit offset, which are enough for small offsets and for differences within a
/// tile.
__device__ inline unsigned low_word(const void* offsets, int width, int index) {
  return *reinterpret_cast<const unsigned*>(static_cast<const std::byte*>(offsets) + index * width);
}

/// The sum of the counts of the lanes before this one.
__device__ inline int warp_sum_before(int count) {
  int sum = count;
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const int earlier = __shfl_up_sync(all_lanes, sum, distance);
    if (lane_index() >= distance) sum += earlier;
  }
  return sum - count;
}

/// Room for a value that need have no default constructor.
template <class T>
union Uninitialized {
  __device__ Uninitialized() {}
  T value;
};

/// A value's bytes as 32-bit words, for shuffles and for shared and global memory.
template <class T>
struct alignas(ceil_div<int>(sizeof(T), 4) % 2 == 0 ? 8 : 4) Words {
  static constexpr int count = ceil_div<int>(sizeof(T), 4);
  unsigned word[count];

  __device__ static Words of(const T& value) {
    Words words{};
    memcpy(words.word, &value, sizeof(T));
    return words;
  }

  __device__ T value() const {
    Uninitialized<T> result;
    memcpy(static_cast<void*>(&result.value), word, sizeof(T));
    return result.value;
  }
};

/// A placeholder of zero bytes, for a thread that has no value. It is never given to an operator.
template <class T>
__device__ T blank() {
  return Words<T>{}.value();
}

/// The value that lane `source` holds; if there is no such lane, any lane's.
template <class T>
__device__ T shuffle(const T& value, int source) {
  Words<T> words = Words<T>::of(value);
#pragma unroll
  for (unsigned& word : words.word) word = __shfl_sync(all_lanes, word, source);
  return words.value();
}

/// The total of a range that may be empty. It stands in for an identity, which an operator need not have.
template <class T>
struct Partial {
  T value = blank<T>();
  bool present = false;

  template <class Op>
  __device__ Partial then(const T& later, Op op) const {
    return {present ? op(value, later) : later, true};
  }

  template <class Op>
  __device__ Partial after(const T& earlier, Op op) const {
    return {present ? op(earlier, value) : earlier, true};
  }
};

}  // namespace rowbench::detail
