// The oracle's arithmetic: integers modulo 2^64, and floats with twice the digits of a double.
#pragma once

#include <cmath>

#include "conformance/verify/view.hpp"

namespace rowbench::suite::oracle {

struct Wrapping {
  std::uint64_t value = 0;

  ROWBENCH_ANYWHERE static Wrapping load(const View& from, std::int64_t i) { return {from.integer(i)}; }
  ROWBENCH_ANYWHERE void store(const View& to, std::int64_t i) const { to.set_integer(i, value); }

  ROWBENCH_ANYWHERE Wrapping operator+(Wrapping other) const { return {value + other.value}; }
  ROWBENCH_ANYWHERE Wrapping operator*(Wrapping other) const { return {value * other.value}; }
};

/// A double and what rounding took from it, since a GPU has no long double. Its arithmetic needs a compiler
/// that fuses no operations.
struct Wide {
  double high = 0, low = 0;

  ROWBENCH_ANYWHERE static Wide load(const View& from, std::int64_t i) { return {from.real(i)}; }
  ROWBENCH_ANYWHERE void store(const View& to, std::int64_t i) const { to.set_real(i, high); }

  /// Knuth's two-sum.
  ROWBENCH_ANYWHERE static Wide exact_sum(double a, double b) {
    const double sum = a + b, from_b = sum - a;
    return {sum, std::isfinite(sum) ? (a - (sum - from_b)) + (b - from_b) : 0};
  }

  ROWBENCH_ANYWHERE Wide operator+(Wide other) const {
    const Wide sum = exact_sum(high, other.high);
    return exact_sum(sum.high, sum.low + (low + other.low));
  }
  ROWBENCH_ANYWHERE Wide operator*(Wide other) const {
    const double product = high * other.high;
    if (!std::isfinite(product)) return {product};
    return exact_sum(product, std::fma(high, other.high, -product) + (high * other.low + low * other.high));
  }
};

/// Stands for exp(largest) times the sum.
struct SumOfExponentials {
  double largest;
  Wide sum;

  ROWBENCH_ANYWHERE static SumOfExponentials of(double exponent) { return {exponent, {1}}; }
  ROWBENCH_ANYWHERE SumOfExponentials then(const SumOfExponentials& later) const {
    const bool later_leads = std::isnan(later.largest) || later.largest > largest;
    const SumOfExponentials high = later_leads ? later : *this, low = later_leads ? *this : later;
    if (!std::isfinite(high.largest)) return high;
    return {high.largest, high.sum + low.sum * Wide{std::exp(low.largest - high.largest)}};
  }
};

/// Calls `work(Tag<Number>{})` with the one of the two that serves a type.
template <class Work>
void with_numbers_of(Type type, Work work) {
  is_float(type) ? work(Tag<Wide>{}) : work(Tag<Wrapping>{});
}

}  // namespace rowbench::suite::oracle
