// Between items as they are stored, and vectors of the type that they are combined in.
#pragma once

#include <host/simd.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

/// The bits of so many items.
template <class T, int Lanes>
using Stored = Vector<std::conditional_t<std::is_class_v<T>, std::uint16_t, T>, Lanes>;

/// `__builtin_convertvector`, for which GCC would take a wide vector in halves.
template <class To, class From>
ROWBENCH_INLINE To converted(From from) {
#if defined(__AVX512BW__)
  if constexpr (std::same_as<From, Vector<float, 8>> && std::same_as<To, Vector<double, 8>>)
    return _mm512_maskz_cvtps_pd(0xff, from);
  if constexpr (std::same_as<From, Vector<std::uint16_t, 16>> && sizeof(To) == 64)
    return bits_as<To>(_mm512_maskz_cvtepu16_epi32(0xffff, bits_as<__m256i>(from)));
#elif defined(__AVX2__)
  if constexpr (std::same_as<From, Vector<float, 4>> && std::same_as<To, Vector<double, 4>>)
    return _mm256_cvtps_pd(from);
#endif
#ifdef __AVX2__
  if constexpr (std::same_as<From, Vector<std::uint16_t, 8>> && sizeof(To) == 32)
    return bits_as<To>(_mm256_cvtepu16_epi32(bits_as<__m128i>(from)));
  if constexpr (std::same_as<From, Vector<std::uint16_t, 4>> && sizeof(To) == 16)
    return bits_as<To>(_mm_cvtepu16_epi32(__m128i{bits_as<long long>(from)}));
#endif
  // It takes a lane at a time where the width changes more than twofold.
  using Element = ElementOf<From>;
  if constexpr (sizeof(To) > 2 * sizeof(From)) {
    return converted<To>(
        converted<
            Vector<std::conditional_t<sizeof(Element) == 1, std::int16_t, std::int32_t>, lanes_of<From>>>(
            from));
  } else {
    return __builtin_convertvector(from, To);
  }
}

template <class Shorts, class Floats = Vector<float, lanes_of<Shorts>>>
ROWBENCH_INLINE Floats floats_of(Half /*type*/, Shorts bits) {
#ifdef __AVX512BW__
  if constexpr (lanes_of<Shorts> == 16) return _mm512_maskz_cvtph_ps(0xffff, bits_as<__m256i>(bits));
#endif
#ifdef __F16C__
  if constexpr (lanes_of<Shorts> == 8) return _mm256_cvtph_ps(bits_as<__m128i>(bits));
  if constexpr (lanes_of<Shorts> == 4) return _mm_cvtph_ps(__m128i{bits_as<long long>(bits)});
#endif
  using Words = Vector<std::uint32_t, lanes_of<Shorts>>;
  const auto words = converted<Words>(bits), magnitude = (words & 0x7fff) << 13;
  const auto finite = bits_as<Words>(bits_as<Floats>(magnitude) * 0x1p112F);
  return bits_as<Floats>((magnitude >= 0x7c00 << 13 ? magnitude | 0x7f800000 : finite) | (words & 0x8000)
                                                                                             << 16);
}

template <class Shorts, class Floats = Vector<float, lanes_of<Shorts>>>
ROWBENCH_INLINE Floats floats_of(BFloat16 /*type*/, Shorts bits) {
  return bits_as<Floats>(converted<Vector<std::uint32_t, lanes_of<Shorts>>>(bits) << 16);
}

/// These two round to nearest even.
template <class Floats, class Shorts = Vector<std::uint16_t, lanes_of<Floats>>>
ROWBENCH_INLINE Shorts shorts_of(Half /*type*/, Floats floats) {
#ifdef __AVX512BW__
  if constexpr (lanes_of<Floats> == 16)
    return bits_as<Shorts>(_mm512_maskz_cvtps_ph(0xffff, floats, _MM_FROUND_TO_NEAREST_INT));
#endif
#ifdef __F16C__
  if constexpr (lanes_of<Floats> == 8)
    return bits_as<Shorts>(_mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT));
  if constexpr (lanes_of<Floats> == 4)
    return bits_as<Shorts>(_mm_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT));
#endif
  using Words = Vector<std::uint32_t, lanes_of<Floats>>;
  const auto words = bits_as<Words>(floats), magnitude = words & 0x7fffffff;
  // The last place of 0.5 is the least subnormal half.
  const Words subnormal = bits_as<Words>(bits_as<Floats>(magnitude) + 0.5F) & 0xffff,
              normal = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13,
              finite = magnitude < 113 << 23 ? subnormal
                       : normal > 0x7c00     ? 0x7c00
                                             : normal;
  return converted<Shorts>((is_nan(floats) ? 0x7e00 : finite) | (words >> 16 & 0x8000));
}

template <class Floats, class Shorts = Vector<std::uint16_t, lanes_of<Floats>>>
ROWBENCH_INLINE Shorts shorts_of(BFloat16 /*type*/, Floats floats) {
  const auto words = bits_as<Vector<std::uint32_t, lanes_of<Floats>>>(floats);
  return converted<Shorts>(is_nan(floats) ? 0x7fc0 : (words + 0x7fff + (words >> 16 & 1)) >> 16);
}

/// The first `count` items, or with no count a whole vector's.
template <class V, class T>
ROWBENCH_INLINE V load(const T* from, std::same_as<int> auto... count) {
  Stored<T, lanes_of<V>> stored;
  if constexpr (sizeof...(count) == 0) {
    std::memcpy(&stored, from, sizeof stored);
  } else {
    stored = load_first<decltype(stored)>(from, count...);
  }
  if constexpr (std::is_class_v<T>) {
    return converted<V>(floats_of(T{}, stored));
  } else {
    return converted<V>(stored);
  }
}

template <class T, class V>
ROWBENCH_INLINE Stored<T, lanes_of<V>> stored_as(V vector) {
  if constexpr (std::is_class_v<T>) {
    return shorts_of(T{}, converted<Vector<float, lanes_of<V>>>(vector));
  } else {
    return converted<Stored<T, lanes_of<V>>>(vector);
  }
}

template <class T, class V>
ROWBENCH_INLINE void store(T* to, V vector, std::same_as<int> auto... count) {
  const auto stored = stored_as<T>(vector);
  if constexpr (sizeof...(count) == 0) {
    std::memcpy(static_cast<void*>(to), &stored, sizeof stored);
  } else {
    store_first(to, stored, count...);
  }
}

template <class W, class T>
ROWBENCH_INLINE W widened(const T& item) {
  if constexpr (std::is_class_v<T>) {
    return floats_of(T{}, Vector<std::uint16_t, vector_bytes / 4>{item.bits})[0];
  } else {
    return static_cast<W>(item);
  }
}

template <class T, class W>
ROWBENCH_INLINE T narrowed(W value) {
  if constexpr (std::is_class_v<T>) {
    return {shorts_of(T{}, splat<Vector<float>>(static_cast<float>(value)))[0]};
  } else {
    return static_cast<T>(value);
  }
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
