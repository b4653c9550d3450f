// Functions of vectors of floats or doubles, within two units in the last place.
#pragma once

#include <host/simd.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

template <class V>
struct Format {
  using T = ElementOf<V>;
  using Limits = std::numeric_limits<T>;
  static constexpr int fraction_bits = Limits::digits - 1, bias = Limits::max_exponent - 1;
  /// A multiple of the first part, by any exponent, is exact.
  static constexpr T ln2_high = 0x1.62e4p-1, ln2_low = 1.4286068203094172321e-6;
  /// Adding it rounds a number to an integer, which is then in its low bits.
  static constexpr T rounder = T{3} * (std::int64_t{1} << (fraction_bits - 1));
};

/// The sum of `Coefficient(k)` x^k, for k from `First` to `Last`, over x^`First`.
template <auto Coefficient, int Last, int First = 0, class V>
ROWBENCH_INLINE V polynomial(V x) {
  constexpr auto own = static_cast<ElementOf<V>>(Coefficient(First));
  if constexpr (First == Last) {
    return splat<V>(own);
  } else {
    return multiply_add(polynomial<Coefficient, Last, First + 1>(x), x, splat<V>(own));
  }
}

constexpr double of_exp(int k) { return k == 0 ? 1 : of_exp(k - 1) / k; }
constexpr double of_artanh(int k) { return 1.0 / (2 * k + 1); }

/// For x of at most 0, or NaN. A result that would be subnormal is 0.
template <class V>
ROWBENCH_INLINE V exp(V x) {
  using F = Format<V>;
  using T = typename F::T;
  constexpr T lowest = (1 - F::bias) * (F::ln2_high + F::ln2_low);
  const auto underflows = x < lowest;
  x = underflows ? V{} : x;
  const V shifted = multiply_add(x, splat<V>(1.4426950408889634), splat<V>(F::rounder + F::bias)),
          n = shifted - (F::rounder + F::bias);
  const V rest = multiply_add(n, splat<V>(-F::ln2_low), multiply_add(n, splat<V>(-F::ln2_high), x));
  const V power = bits_as<V>(bits_as<MaskOf<V>>(shifted) << F::fraction_bits);
  return underflows ? V{} : polynomial < of_exp, sizeof(T) == 4 ? 7 : 13 > (rest)*power;
}

/// For a finite x of at least 1, or NaN. For 0 it is finite.
template <class V>
ROWBENCH_INLINE V log(V x) {
  using F = Format<V>;
  using Bits = MaskOf<V>;
  const Bits exponent = (bits_as<Bits>(x) - bits_as<Bits>(splat<V>(0.70710678118654752))) >> F::fraction_bits;
  const V fraction = bits_as<V>(bits_as<Bits>(x) - (exponent << F::fraction_bits)),
          n = bits_as<V>(exponent + bits_as<Bits>(splat<V>(F::rounder))) - F::rounder,
          ratio = (fraction - 1) / (fraction + 1);
  constexpr int last_term = sizeof(typename F::T) == 4 ? 4 : 10;
  const V series = (ratio + ratio) * polynomial<of_artanh, last_term>(ratio * ratio);
  // NOLINTNEXTLINE(misc-redundant-expression): it passes on a NaN.
  return multiply_add(n, splat<V>(F::ln2_high), multiply_add(n, splat<V>(F::ln2_low), series)) + (x - x);
}

template <class V>
ROWBENCH_INLINE V magnitude(V x) {
  return bits_as<V>(bits_as<MaskOf<V>>(x) & ~bits_as<MaskOf<V>>(-V{}));
}

template <class V>
ROWBENCH_INLINE V sqrt(V x) {
#if defined(__AVX512BW__)
  if constexpr (std::same_as<V, Vector<float>>) return _mm512_maskz_sqrt_ps(0xffff, x);
  if constexpr (std::same_as<V, Vector<double>>) return _mm512_maskz_sqrt_pd(0xff, x);
#elif defined(__AVX2__)
  if constexpr (std::same_as<V, Vector<float>>) return _mm256_sqrt_ps(x);
  if constexpr (std::same_as<V, Vector<double>>) return _mm256_sqrt_pd(x);
#endif
  for (int lane = 0; lane < lanes_of<V>; ++lane) x[lane] = static_cast<ElementOf<V>>(__builtin_sqrt(x[lane]));
  return x;
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
