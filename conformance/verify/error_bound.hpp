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

constexpr double unit_roundoff_of(Type type) {
  return type == Type::f64 ? unit_roundoff<double> : unit_roundoff<float>;
}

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

/// Follows a sum term by term, and bounds the error of any way of grouping it.
template <class T>
class SumBound {
 public:
  void add(double term) {
    ++terms_;
    sum_ += term;
    lowest_ = std::min(lowest_, sum_);
    highest_ = std::max(highest_, sum_);
    squares_ += term * term;
  }

  /// For groupings that keep the order, whose partial sums are differences of two prefixes.
  Accumulated<T> in_order() const { return bound(highest_ - lowest_); }
  /// For groupings that also gather scattered terms.
  Accumulated<T> in_any_order() const { return bound(highest_ - lowest_ + 2 * std::sqrt(squares_)); }

 private:
  Accumulated<T> bound(double largest_partial_sum) const {
    return static_cast<Accumulated<T>>(unit_roundoff<T> * roundings(terms_) * largest_partial_sum);
  }

  std::int64_t terms_ = 0;
  double sum_ = 0;
  double lowest_ = 0;
  double highest_ = 0;
  double squares_ = 0;
};

}  // namespace rowbench::suite
