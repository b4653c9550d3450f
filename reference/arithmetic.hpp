// The arithmetic that defines a right answer: floats in a wider type, integers modulo 2^64.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rowbench::reference {

template <class T>
using Wide =
    std::conditional_t<std::integral<T>, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<std::same_as<T, double>, long double, double>>;

struct Widen {
  template <class T>
  Wide<T> operator()(T value) const {
    return static_cast<Wide<T>>(value);
  }
};
inline constexpr Widen widen;

/// Where sums and products are taken: unsigned for integers, so that overflow wraps.
template <class W>
using Ring = std::conditional_t<std::integral<W>, std::uint64_t, W>;

struct Sum {
  template <class W>
  W operator()(W a, W b) const {
    return static_cast<W>(static_cast<Ring<W>>(a) + static_cast<Ring<W>>(b));
  }
  template <class T>
  static Wide<T> identity() {
    return 0;
  }
};
inline constexpr Sum add;

struct Product {
  template <class W>
  W operator()(W a, W b) const {
    return static_cast<W>(static_cast<Ring<W>>(a) * static_cast<Ring<W>>(b));
  }
  template <class T>
  static Wide<T> identity() {
    return 1;
  }
};
inline constexpr Product multiply;

struct Min {
  template <class W>
  W operator()(W a, W b) const {
    return std::isnan(b) || b < a ? b : a;
  }
  template <class T>
  static Wide<T> identity() {
    if constexpr (std::integral<T>) return std::numeric_limits<T>::max();
    return std::numeric_limits<Wide<T>>::infinity();
  }
};

struct Max {
  template <class W>
  W operator()(W a, W b) const {
    return std::isnan(b) || b > a ? b : a;
  }
  template <class T>
  static Wide<T> identity() {
    if constexpr (std::integral<T>) return std::numeric_limits<T>::lowest();
    return -std::numeric_limits<Wide<T>>::infinity();
  }
};

/// log(exp(a) + exp(b))
struct LogAddExp {
  template <class W>
  W operator()(W a, W b) const {
    const W high = Max{}(a, b), low = Min{}(a, b);
    return std::isfinite(high) ? high + std::log1p(std::exp(low - high)) : high;
  }
  template <class T>
  static Wide<T> identity() {
    return Max::identity<T>();
  }
};

/// The order that argmax follows: the usual one, with NaN above everything.
struct RanksBelow {
  template <class T>
  bool operator()(T a, T b) const {
    return !std::isnan(widen(a)) && (std::isnan(widen(b)) || widen(a) < widen(b));
  }
};
inline constexpr RanksBelow ranks_below;

template <class T>
struct Pair {
  T first;
  T second;
};

struct PairSum {
  template <class W>
  Pair<W> operator()(Pair<W> a, Pair<W> b) const {
    return {add(a.first, b.first), add(a.second, b.second)};
  }
};

/// A pair (a, b) is the map h -> a h + b; this applies `earlier`, then `later`.
struct Affine {
  template <class W>
  Pair<W> operator()(Pair<W> earlier, Pair<W> later) const {
    return {multiply(later.first, earlier.first), add(multiply(later.first, earlier.second), later.second)};
  }
};

}  // namespace rowbench::reference
