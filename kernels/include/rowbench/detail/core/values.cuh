// Handling values of any trivially copyable type, which need not have a default constructor.
#pragma once

#include <cuda/std/tuple>
#include <cuda/std/type_traits>

#include <cstddef>
#include <cstring>

#include <rowbench/detail/core/bits.hpp>

struct __half;
struct __nv_bfloat16;

namespace rowbench::detail {

inline constexpr unsigned all_lanes = ~0U;

__device__ inline int lane_index() { return threadIdx.x % warp_size; }
__device__ inline int warp_index() { return threadIdx.x / warp_size; }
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
    union Uninitialized {
      __device__ Uninitialized() {}
      T value;
    } result;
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

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<cuda::std::tuple<Ts...>> = true;

template <class T>
struct Widen {
  using Type = T;
};
template <>
struct Widen<__half> : Widen<float> {};
template <>
struct Widen<__nv_bfloat16> : Widen<float> {};
template <class... Ts>
struct Widen<cuda::std::tuple<Ts...>> {
  using Type = cuda::std::tuple<typename Widen<Ts>::Type...>;
};

/// T, with float in place of each 16-bit float.
template <class T>
using Widened = typename Widen<T>::Type;

/// A static_cast that also takes a tuple field by field, to another tuple or to a plain struct.
template <class To, class From>
__host__ __device__ To convert(const From& from) {
  if constexpr (is_tuple<From> && is_tuple<To>) {
    return [&]<std::size_t... I>(cuda::std::index_sequence<I...>) {
      return To(convert<cuda::std::tuple_element_t<I, To>>(cuda::std::get<I>(from))...);
    }
    (cuda::std::make_index_sequence<cuda::std::tuple_size_v<To>>{});
  } else if constexpr (is_tuple<From> && cuda::std::is_aggregate_v<To>) {
    return cuda::std::apply([](const auto&... fields) { return To{fields...}; }, from);
  } else {
    return static_cast<To>(from);
  }
}

/// A user's operator with its result converted back to T, since adding two shorts, for one, gives an int.
template <class T, class Op>
struct ClosedOp {
  mutable Op op;

  __device__ T operator()(const T& a, const T& b) const { return convert<T>(op(a, b)); }
};

}  // namespace rowbench::detail
