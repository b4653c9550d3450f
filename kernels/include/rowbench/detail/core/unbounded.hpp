// Totals for products and recurrences of floats.
//
// A parallel scan multiplies runs of factors that a loop never does, and such a product can overflow or
// underflow while every result is in range. So it is kept with an exponent of its own. Where a plain product
// stays normal the two have the same bits.
#pragma once

#include <cmath>
#include <concepts>
#include <cstring>
#include <functional>
#include <limits>
#include <type_traits>

#include <rowbench/detail/core/rounded.hpp>

namespace rowbench {
struct Times;
struct Affine;
namespace canonical {
struct Affine;
}
}  // namespace rowbench

namespace rowbench::detail {

template <class T>
concept FloatOrDouble = std::same_as<T, float> || std::same_as<T, double>;

/// The product `fraction` * 2^`exponent`. The fraction's magnitude is from 1/2 up to 1, unless it is zero or
/// not finite, and then the exponent is 0. Nothing here branches: a decaying row is out of range nearly
/// always.
template <FloatOrDouble T>
struct UnboundedProduct {
  using Plain = T;
  static constexpr bool is_unbounded = true;
  struct Operands {
    T left, right;
  };

  T fraction;
  int exponent;

  ROWBENCH_HOST_DEVICE static UnboundedProduct of(T item) {
    return UnboundedProduct{}.then_item(item, false);
  }

  ROWBENCH_HOST_DEVICE T plain() const {
    const int whole = clamped(exponent, -2 * step, 2 * step), half = whole >> 1;
    return fraction * power_of_two(half) * power_of_two(whole - half);
  }

  ROWBENCH_HOST_DEVICE UnboundedProduct then(const UnboundedProduct& later) const {
    return normalised(fraction * later.fraction,
                      clamped(exponent + later.exponent, -most_exponent, +most_exponent));
  }

  /// `then(of(item))` for less work, or `of(item)` unless it `joins`.
  ROWBENCH_HOST_DEVICE UnboundedProduct then_item(T item, bool joins) const {
    const bool is_tiny = std::fabs(item) < power_of_two(-step);
    return normalised((joins ? fraction : T{1}) * (is_tiny ? item * power_of_two(step) : item),
                      (joins ? exponent : 0) - (is_tiny ? step : 0));
  }

  /// Two floats whose product is exactly this times `x`, or is as far out of range.
  ROWBENCH_HOST_DEVICE Operands times(T x) const {
    const int whole = clamped(exponent, -3 * step, 3 * step),
              half_excess = (whole - clamped(whole, -step, +step)) >> 1;
    const T scale = power_of_two(half_excess);
    return {fraction * power_of_two(whole - 2 * half_excess), x * scale * scale};
  }

 private:
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1,
                       bias = std::numeric_limits<T>::max_exponent - 1, all_ones = 2 * bias + 1;
  /// A fraction can be scaled by 2^`step` exactly, and three steps span all floats. Two exponents add up
  /// within an int.
  static constexpr int step = bias - 7, most_exponent = 1 << 29;

  ROWBENCH_HOST_DEVICE static T from_bits(Bits bits) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  ROWBENCH_HOST_DEVICE static T power_of_two(int power) {
    return from_bits(static_cast<Bits>(power + bias) << fraction_bits);
  }

  /// `value` is not subnormal.
  ROWBENCH_HOST_DEVICE static UnboundedProduct normalised(T value, int scale) {
    Bits bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const int field = static_cast<int>(bits >> fraction_bits) & all_ones;
    const bool is_normal = static_cast<unsigned>(field - 1) < all_ones - 1;
    const T scaled = from_bits((bits & ~(Bits{all_ones} << fraction_bits)) | Bits{bias - 1} << fraction_bits);
    return {is_normal ? scaled : value, is_normal ? scale + field - (bias - 1) : 0};
  }
};

/// A plain product, which takes a fifth of the instructions, and knows whether it has stayed normal. It
/// starts high, since most factors of a recurrence are under 1.
template <FloatOrDouble T>
struct WatchedProduct {
  static constexpr int start = std::numeric_limits<T>::max_exponent / 4 * 3;

  T scaled = sizeof(T) == 4 ? 0x1p96 : 0x1p768, least = scaled;

  ROWBENCH_HOST_DEVICE WatchedProduct then_item(T item, bool /*joins*/) const {
    return {scaled * item, std::fmin(least, std::fabs(scaled * item))};
  }
  ROWBENCH_HOST_DEVICE bool is_right() const { return least >= smallest && std::fabs(scaled) <= largest; }
  ROWBENCH_HOST_DEVICE UnboundedProduct<T> unbounded() const {
    const auto product = UnboundedProduct<T>::of(scaled);
    return {product.fraction, product.exponent - start};
  }

 private:
  static constexpr T smallest = std::numeric_limits<T>::min(), largest = std::numeric_limits<T>::max();
};

/// The fields of a tuple or a struct of two.
template <class Pair>
ROWBENCH_HOST_DEVICE auto first_field(const Pair& pair) {
  const auto& [first, second] = pair;
  return first;
}
template <class Pair>
ROWBENCH_HOST_DEVICE auto second_field(const Pair& pair) {
  const auto& [first, second] = pair;
  return second;
}
template <class Pair>
using FirstField = decltype(detail::first_field(std::declval<Pair>()));
template <class Pair>
using SecondField = decltype(detail::second_field(std::declval<Pair>()));

/// Steps of a recurrence, as the map h -> a h + b. If it `Rounds`, a h is rounded before b is added.
template <class Pair, bool Rounds, bool IsWatched = false>
struct UnboundedSteps {
  using Plain = Pair;
  static constexpr bool is_unbounded = true;
  using T = std::common_type_t<FirstField<Pair>, SecondField<Pair>>;
  using Watched = UnboundedSteps<Pair, Rounds, true>;

  std::conditional_t<IsWatched, WatchedProduct<T>, UnboundedProduct<T>> a;
  T b;

  ROWBENCH_HOST_DEVICE static UnboundedSteps of(const Pair& step) {
    return UnboundedSteps{}.then_item(step, false);
  }
  ROWBENCH_HOST_DEVICE Pair plain() const {
    return {static_cast<FirstField<Pair>>(a.plain()), static_cast<SecondField<Pair>>(b)};
  }

  ROWBENCH_HOST_DEVICE UnboundedSteps then(const UnboundedSteps& later) const {
    const auto [left, right] = later.a.times(b);
    return {a.then(later.a), product_plus(left, right, later.b)};
  }

  ROWBENCH_HOST_DEVICE UnboundedSteps then_item(const Pair& step, bool joins) const {
    const auto factor = static_cast<T>(detail::first_field(step)),
               term = static_cast<T>(detail::second_field(step));
    return {a.then_item(factor, joins), joins ? product_plus(factor, b, term) : term};
  }

 private:
  ROWBENCH_HOST_DEVICE static T product_plus(T x, T y, T z) {
    return (Rounds ? rowbench::rounded(x * y) : x * y) + z;
  }
};

/// A total that brings its own operation, as `then` and `then_item`, and converts with `of` and `plain`.
template <class T>
concept Unbounded = T::is_unbounded;

/// One that is worth trying first with a WatchedProduct.
template <class T>
concept HasWatched = requires {
  typename T::Watched;
};

template <class Op>
inline constexpr bool multiplies = std::same_as<Op, Times>;
template <class T>
inline constexpr bool multiplies<std::multiplies<T>> = true;

template <class Op, class T>
struct Carry {
  using Type = T;
};
template <class Op, FloatOrDouble T>
requires multiplies<Op>
struct Carry<Op, T> {
  using Type = UnboundedProduct<T>;
};
template <class Op, class Pair>
requires(std::same_as<Op, Affine> || std::same_as<Op, canonical::Affine>) &&
    std::is_arithmetic_v<FirstField<Pair>>&& FloatOrDouble<SecondField<Pair>> struct Carry<Op, Pair> {
  using Type = UnboundedSteps<Pair, std::same_as<Op, canonical::Affine>>;
};

/// The type in which a scan or a reduction by `Op` keeps its totals of type T.
template <class Op, class T>
using KeptAs = typename Carry<Op, T>::Type;

/// A total as the caller knows it.
template <class T>
ROWBENCH_HOST_DEVICE decltype(auto) plain(const T& total) {
  if constexpr (Unbounded<T>) {
    return total.plain();
  } else {
    return total;
  }
}

}  // namespace rowbench::detail
