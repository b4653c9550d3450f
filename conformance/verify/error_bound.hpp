// How far rounding may move a float result. docs/conformance.md derives these bounds.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#include "conformance/model/anywhere.hpp"
#include "conformance/model/type.hpp"

namespace rowbench::suite {

/// The narrowest type in which an implementation may accumulate T, and the type of T's error bounds.
template <class T>
using Accumulated = std::conditional_t<std::same_as<T, double>, double, float>;

constexpr Type accumulated(Type type) { return type == Type::f64 ? Type::f64 : Type::f32; }

/// The largest relative error of one operation on accumulated T.
template <class T>
inline constexpr double unit_roundoff = std::numeric_limits<Accumulated<T>>::epsilon() / 2;

ROWBENCH_ANYWHERE inline double unit_roundoff_of(Type type) { return type == Type::f64 ? 0x1p-53 : 0x1p-24; }

/// The smallest normal number of the accumulated type, below which a product loses its digits.
ROWBENCH_ANYWHERE inline double underflow_of(Type type) { return type == Type::f64 ? 0x1p-1022 : 0x1p-126; }

/// How many full-sized rounding errors to allow for in combining `terms` values: all of them in a short row,
/// and in a long one eight times the root-mean-square growth of independent errors.
ROWBENCH_ANYWHERE inline double roundings(std::int64_t terms) {
  const auto count = static_cast<float>(terms);
  return terms <= 64 ? count : 8 * std::sqrt(count);
}

/// The same for a logsumexp, whose error is absolute.
ROWBENCH_ANYWHERE inline double logsumexp_roundings(std::int64_t terms) {
  return 6 * roundings(terms) + 4 * std::log1p(static_cast<double>(terms));
}

/// A sum of squares, in three parts whose scales keep them in range.
struct Squares {
  double of_tiny = 0, of_usual = 0, of_huge = 0;

  ROWBENCH_ANYWHERE static Squares of(double term) {
    if (std::fabs(term) < 0x1p-400) return {(term * 0x1p600) * (term * 0x1p600), 0, 0};
    if (std::fabs(term) > 0x1p400) return {0, 0, (term * 0x1p-600) * (term * 0x1p-600)};
    return {0, term * term, 0};
  }
  ROWBENCH_ANYWHERE Squares operator+(const Squares& other) const {
    return {of_tiny + other.of_tiny, of_usual + other.of_usual, of_huge + other.of_huge};
  }
  ROWBENCH_ANYWHERE double root() const {
    return std::hypot(std::hypot(0x1p-600 * std::sqrt(of_tiny), std::sqrt(of_usual)),
                      0x1p600 * std::sqrt(of_huge));
  }
};

/// What bounds the error of a sum of consecutive terms, however it is grouped.
struct SumSpread {
  double terms = 0;  ///< Adding a zero rounds nothing, so those are not counted.
  double sum = 0;
  Squares squares;
  double lowest = 0, highest = 0;  ///< Of the prefixes, the empty one included.

  ROWBENCH_ANYWHERE static SumSpread of(double term) {
    return {term != 0 ? 1.0 : 0.0, term, Squares::of(term), term < 0 ? term : 0, term > 0 ? term : 0};
  }
  ROWBENCH_ANYWHERE SumSpread then(const SumSpread& later) const {
    const double low = sum + later.lowest, high = sum + later.highest;
    return {terms + later.terms, sum + later.sum, squares + later.squares, low < lowest ? low : lowest,
            high > highest ? high : highest};
  }

  /// A grouping that keeps the order has partial sums that are differences of two prefixes; one
  /// `in_any_order` also gathers scattered terms. Each term and each partial sum may underflow.
  ROWBENCH_ANYWHERE double bound(Type type, bool in_any_order) const {
    const double share = unit_roundoff_of(type) * roundings(static_cast<std::int64_t>(terms));
    return share * highest - share * lowest + (in_any_order ? 2 * share * squares.root() : 0) +
           2 * terms * underflow_of(type);
  }
};

}  // namespace rowbench::suite
