// Vectors as GCC and Clang provide them, and the few operations that need an intrinsic.
//
// The build compiles this folder once for each instruction set, each in a namespace of its own, so that the
// linker cannot take one's copy of a function for another's.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#ifndef ROWBENCH_ISA
#define ROWBENCH_ISA baseline
#endif

/// A vector that is passed to a function that is not inlined goes through memory.
#define ROWBENCH_INLINE [[gnu::always_inline]] inline
#define ROWBENCH_INLINED __attribute__((always_inline))  // For a lambda.

namespace rowbench::host {

struct Half {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};

inline namespace ROWBENCH_ISA {

#if defined(__AVX512BW__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

template <class T, int Lanes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC would ignore the attribute.
  typedef T Type __attribute__((vector_size(Lanes * sizeof(T))));
};

template <class T, int Lanes = vector_bytes / sizeof(T)>
using Vector = typename VectorOf<T, Lanes>::Type;

template <class V>
using ElementOf = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
template <class V>
inline constexpr int lanes_of = sizeof(V) / sizeof(ElementOf<V>);
/// What a comparison gives: signed integers of the same width.
template <class V>
using MaskOf = Vector<std::conditional_t<sizeof(ElementOf<V>) == 4, std::int32_t, std::int64_t>, lanes_of<V>>;

/// What items of T are combined in.
template <class T>
using Wide =
    std::conditional_t<std::is_class_v<T>, float, std::conditional_t<sizeof(T) < 4, std::int32_t, T>>;

template <class To, class From>
ROWBENCH_INLINE To bits_as(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// Subtracting +0 keeps the sign of a zero.
template <class V>
ROWBENCH_INLINE V splat(ElementOf<V> value) {
  return value - V{};
}

template <class V>
ROWBENCH_INLINE MaskOf<V> lane_numbers() {
  return []<int... I>(std::integer_sequence<int, I...>) { return MaskOf<V>{I...}; }
  (std::make_integer_sequence<int, lanes_of<V>>{});
}

template <class V>
ROWBENCH_INLINE MaskOf<V> is_nan(V x) {
  if constexpr (std::integral<ElementOf<V>>)
    return MaskOf<V>{};
  else
    return x != x;  // NOLINT(misc-redundant-expression)
}

template <auto Source, class V, int... I>
ROWBENCH_INLINE V shuffled(V a, V b, std::integer_sequence<int, I...> /*each*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Source(I)...);
#else
  return __builtin_shuffle(a, b, MaskOf<V>{Source(I)...});
#endif
}

/// Lane i gets lane `Source(i)` of `a` followed by `b`.
template <auto Source, class V>
ROWBENCH_INLINE V shuffled(V a, V b) {
  return shuffled<Source>(a, b, std::make_integer_sequence<int, lanes_of<V>>{});
}

/// The same for sources that are known only at run time, and are taken modulo the number of lanes.
template <class V>
ROWBENCH_INLINE V picked(V vector, MaskOf<V> sources) {
#ifdef __clang__
  V result;
  for (int lane = 0; lane < lanes_of<V>; ++lane) result[lane] = vector[sources[lane] & (lanes_of<V> - 1)];
  return result;
#else
  return __builtin_shuffle(vector, sources);
#endif
}

template <class Mask>
ROWBENCH_INLINE bool any(Mask mask) {
#ifdef __AVX512BW__
  return _mm512_test_epi32_mask(bits_as<__m512i>(mask), bits_as<__m512i>(mask)) != 0;
#elif defined(__AVX2__)
  return _mm256_movemask_epi8(bits_as<__m256i>(mask)) != 0;
#else
  const auto halves = bits_as<Vector<std::uint64_t>>(mask);
  return (halves[0] | halves[1]) != 0;
#endif
}

/// Fused where the processor can. The compiler may not fuse on its own, for the canonical order's sake.
template <class V>
ROWBENCH_INLINE V multiply_add(V a, V b, V c) {
#ifdef __FMA__
  if constexpr (std::same_as<V, Vector<float, 8>>) return _mm256_fmadd_ps(a, b, c);
  if constexpr (std::same_as<V, Vector<double, 4>>) return _mm256_fmadd_pd(a, b, c);
#endif
#ifdef __AVX512BW__
  if constexpr (std::same_as<V, Vector<float, 16>>) return _mm512_fmadd_ps(a, b, c);
  if constexpr (std::same_as<V, Vector<double, 8>>) return _mm512_fmadd_pd(a, b, c);
#endif
  return a * b + c;
}

/// Calls `move(offset, piece)` for pieces that make up so many bytes, fewer than 8, of elements of that
/// width.
template <int Width, class Move>
ROWBENCH_INLINE void in_pieces(int bytes, const Move& move) {
  if (Width <= 4 && (bytes & 4) != 0) move(0, std::uint32_t{});
  if (Width <= 2 && (bytes & 2) != 0) move(bytes & 4, std::uint16_t{});
  if (Width <= 1 && (bytes & 1) != 0) move(bytes & 6, std::uint8_t{});
}

/// These two touch only the first `count` elements in memory. The other lanes are read as zeros. A masked
/// access costs as much as a whole one, across cache lines and against earlier stores, so a few take a narrow
/// one.
template <class V>
ROWBENCH_INLINE V load_first(const void* from, int count) {
  [[maybe_unused]] constexpr int width = sizeof(ElementOf<V>);
#if defined(__AVX512BW__)
  const __mmask64 bytes = _bzhi_u64(~0ULL, count * width);
  if constexpr (sizeof(V) <= 32) return bits_as<V>(_mm256_maskz_loadu_epi8(bytes, from));
  if (count * width <= 16)
    return bits_as<V>(_mm512_inserti32x4(__m512i{}, _mm_maskz_loadu_epi8(bytes, from), 0));
  return bits_as<V>(_mm512_maskz_loadu_epi8(bytes, from));
#elif defined(__AVX2__)
  if constexpr (width >= 4) {
    const auto words = bits_as<__m256i>(lane_numbers<Vector<int>>() < count * (width / 4));
    return bits_as<V>(_mm256_maskload_epi32(static_cast<const int*>(from), words));
  }
#endif
  if constexpr (sizeof(V) <= 16) {
    const auto word_at = [&](int offset) ROWBENCH_INLINED {
      const auto* const first = static_cast<const char*>(from) + offset;
      std::uint64_t word = 0;
      if (count * width - offset >= 8) {
        std::memcpy(&word, first, 8);
      } else if (count * width > offset) {
        in_pieces<width>(count * width, [&](int at, auto piece) ROWBENCH_INLINED {
          std::memcpy(&piece, first + at, sizeof piece);
          word |= std::uint64_t{piece} << 8 * at;
        });
      }
      return word;
    };
    return bits_as<V>(Vector<std::uint64_t, 2>{word_at(0), sizeof(V) > 8 ? word_at(8) : 0});
  }
  __builtin_unreachable();
}

template <class V>
ROWBENCH_INLINE void store_first(void* to, V vector, int count) {
#ifdef __AVX512BW__
  const __mmask64 bytes = _bzhi_u64(~0ULL, count * sizeof(ElementOf<V>));
  if constexpr (sizeof(V) >= 32) {
    if (bytes <= 0xffff) return _mm_mask_storeu_epi8(to, bytes, bits_as<__m128i>(vector));
  }
  if constexpr (sizeof(V) == 64) return _mm512_mask_storeu_epi8(to, bytes, bits_as<__m512i>(vector));
  if constexpr (sizeof(V) == 32) return _mm256_mask_storeu_epi8(to, bytes, bits_as<__m256i>(vector));
  if constexpr (sizeof(V) == 16) return _mm_mask_storeu_epi8(to, bytes, bits_as<__m128i>(vector));
#endif
  // AVX2's masked stores are slower than this on AMD's processors.
  const int size = count * sizeof(ElementOf<V>);
  std::uint64_t words[sizeof(V) / 8 + 1] = {};
  std::memcpy(words, &vector, sizeof vector);
#pragma GCC unroll 4
  for (int word = 0; 8 * word < int{sizeof(V)}; ++word) {
    char* const first = static_cast<char*>(to) + 8 * word;
    if (size < 8 * word + 8) {
      return in_pieces<sizeof(ElementOf<V>)>(size, [&](int at, auto piece) ROWBENCH_INLINED {
        piece = static_cast<decltype(piece)>(words[word] >> 8 * at);
        std::memcpy(first + at, &piece, sizeof piece);
      });
    }
    std::memcpy(first, &words[word], 8);
  }
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
