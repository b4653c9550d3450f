// Associative operators on vectors, each with an identity. Integers wrap, since this folder is built with
// -fwrapv.
#pragma once

#include <host/math.hpp>

#include <algorithm>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

/// It is copied a vector at a time. GCC would copy it in narrower pieces, on which the next load stalls.
template <class V>
struct Pair {
  Pair() = default;
  ROWBENCH_INLINE Pair(V one, V other) : first(one), second(other) {}
  ROWBENCH_INLINE Pair(const Pair& other) : Pair(other.first, other.second) {}
  // NOLINTNEXTLINE(modernize-use-equals-default, cert-oop54-cpp)
  ROWBENCH_INLINE Pair& operator=(const Pair& other) {
    first = other.first;
    second = other.second;
    return *this;
  }

  V first, second;
};

template <auto Source, class V>
ROWBENCH_INLINE Pair<V> shuffled(const Pair<V>& a, const Pair<V>& b) {
  return {shuffled<Source>(a.first, b.first), shuffled<Source>(a.second, b.second)};
}

template <class Mask, class V>
ROWBENCH_INLINE V either(Mask mask, V a, V b) {
  return mask ? a : b;
}
template <class Mask, class V>
ROWBENCH_INLINE Pair<V> either(Mask mask, const Pair<V>& a, const Pair<V>& b) {
  return {mask ? a.first : b.first, mask ? a.second : b.second};
}

/// `regroups` says whether the totals of long runs of items may be joined. Those of factors could overflow.
template <class V>
struct Sum {
  using Total = V;
  static constexpr bool regroups = true;
  ROWBENCH_INLINE static V identity() { return -V{}; }
  ROWBENCH_INLINE static V join(V a, V b) { return a + b; }
};

template <class V>
struct CanonicalSum : Sum<V> {
  using InOrder = void;
};

template <class Op>
concept IsInOrder = requires {
  typename Op::InOrder;
};

/// Floats are multiplied in doubles. Eight factors within the range of a float then have a product within
/// that of a double.
template <class T>
using FactorsOf = Vector<std::conditional_t<std::integral<T>, Wide<T>, double>>;

template <class T, class V = FactorsOf<T>>
struct Product {
  using Total = V;
  static constexpr bool regroups = std::integral<T>;
  ROWBENCH_INLINE static V identity() { return splat<V>(1); }
  ROWBENCH_INLINE static V join(V a, V b) { return a * b; }

  ROWBENCH_INLINE static bool could_leave_range(V factors) {
    if constexpr (std::integral<T> || sizeof(ElementOf<V>) > sizeof(Wide<T>)) {
      return false;
    } else {
      constexpr ElementOf<V> limit =
          sizeof(T) == 8 ? 0x1p100 : std::int64_t{1} << 120 / std::max(lanes_of<V>, 4);
      return any((magnitude(factors) > limit) | ((magnitude(factors) < 1 / limit) & (factors != 0)));
    }
  }
};

/// A total is the map h -> first * h + second.
template <class T, class V = FactorsOf<T>>
struct Affine {
  using Total = Pair<V>;
  static constexpr bool regroups = std::integral<T>;
  ROWBENCH_INLINE static Total identity() { return {splat<V>(1), -V{}}; }
  ROWBENCH_INLINE static Total join(const Total& a, const Total& b) {
    return {a.first * b.first, multiply_add(b.first, a.second, b.second)};
  }
  ROWBENCH_INLINE static bool could_leave_range(const Total& steps) {
    return Product<T, V>::could_leave_range(steps.first);
  }
};

/// The same where only h is wanted. No product then outlives its vector, so floats need no widening, and none
/// decays into a subnormal, on which some processors are slow.
template <class T, class V = Vector<Wide<T>>>
struct Steps : Affine<T, V> {
  ROWBENCH_INLINE static Pair<V> carried(const Pair<V>& total) {
    return {Steps::regroups ? total.first : splat<V>(1), total.second};
  }
};

/// NaN if either is.
template <class V>
struct Maximum {
  using Total = V;
  using Limits = std::numeric_limits<ElementOf<V>>;
  static constexpr bool regroups = true;
  ROWBENCH_INLINE static V identity() {
    return splat<V>(Limits::has_infinity ? -Limits::infinity() : Limits::min());
  }
  ROWBENCH_INLINE static V join(V a, V b) {
    const V larger = b > a ? b : a;
    return bits_as<V>(bits_as<MaskOf<V>>(larger) | is_nan(b));
  }
};

enum class Extreme { least, greatest };

/// Items in an order in which the extreme that is sought is the greatest. It is its own inverse, and lets
/// minima and maxima share their code.
template <class V>
struct Ranking {
  MaskOf<V> flips;

  explicit Ranking(Extreme extreme)
      : flips(extreme == Extreme::greatest  ? MaskOf<V>{}
              : std::integral<ElementOf<V>> ? ~MaskOf<V>{}
                                            : bits_as<MaskOf<V>>(-V{})) {}
  ROWBENCH_INLINE V operator()(V items) const { return bits_as<V>(bits_as<MaskOf<V>>(items) ^ flips); }
};

/// A total stands for exp(first) * second.
template <class V>
struct LogSumExp {
  using Total = Pair<V>;
  static constexpr bool regroups = true;
  ROWBENCH_INLINE static Total identity() { return {Maximum<V>::identity(), V{}}; }

  /// The gap between equal infinities is NaN, and counts as none.
  ROWBENCH_INLINE static Total join(const Total& a, const Total& b) {
    const V gap = a.first - b.first, scale = exp(is_nan(gap) ? V{} : -magnitude(gap));
    return {Maximum<V>::join(a.first, b.first),
            multiply_add(gap < 0 ? a.second : b.second, scale, gap < 0 ? b.second : a.second)};
  }
};

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
