// Element i of each kind of input, the same on the CPU and on a GPU. A formula has `real(i)` for the float
// types, and `integer(i)`, whose low bits serve the others.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "conformance/model/random.hpp"
#include "conformance/model/type.hpp"

namespace rowbench::suite {

struct Constant {
  std::uint64_t as_integer = 0;
  double as_real = 0;

  ROWBENCH_ANYWHERE std::uint64_t integer(std::int64_t) const { return as_integer; }
  ROWBENCH_ANYWHERE double real(std::int64_t) const { return as_real; }
};

/// Integers over their whole range; floats uniform within `scale` of zero.
struct RandomValues {
  Random random;
  double scale = 1;

  ROWBENCH_ANYWHERE std::uint64_t integer(std::int64_t i) const { return random.bits(i); }
  ROWBENCH_ANYWHERE double real(std::int64_t i) const { return (2 * random.unit(i) - 1) * scale; }
};

/// The scale of the random values of `logsumexp`.
inline constexpr double logit_scale = 10;

/// Whole numbers of magnitude 1 to 3. Floats are thinned with zeros until the terms of a row of `longest`
/// items, each a product of `factors` such numbers, sum exactly in any grouping.
class WholeValues {
 public:
  WholeValues(Type type, Random random, std::int64_t longest, int factors) : random_(random) {
    // Each window holds one non-zero, and a row touches at most two windows more than its length spans.
    const std::int64_t largest_term = factors == 1 ? 3 : 9;
    const std::int64_t exact_terms = (std::int64_t{1} << 24) / largest_term - 2;
    const bool sums_in_f32 = is_float(type) && type != Type::f64;
    if (sums_in_f32) window_bits_ = std::bit_width(static_cast<std::uint64_t>(longest / exact_terms));
  }

  ROWBENCH_ANYWHERE std::int64_t integer(std::int64_t i) const {
    constexpr std::uint32_t choices_plus_3 = 0x65442210;  // One in each hexadecimal digit.
    const std::uint64_t bits = random_.bits(i >> window_bits_);
    const bool chosen = ((bits ^ i) & ((std::uint64_t{1} << window_bits_) - 1)) == 0;
    return chosen ? std::int64_t{choices_plus_3 >> 4 * (bits >> 61) & 15} - 3 : 0;
  }
  ROWBENCH_ANYWHERE double real(std::int64_t i) const { return static_cast<double>(integer(i)); }

 private:
  Random random_;
  std::uint64_t window_bits_ = 0;
};

enum class Trend { rising, falling };

/// Whole numbers that follow a trend, with ties and rare spikes. On random values a running extreme soon
/// stops changing; here new records keep coming, and some stand for thousands of items.
class TrendingValues {
 public:
  TrendingValues(std::int64_t count, Random random, Trend trend)
      : random_(random),
        trend_(trend),
        slope_(std::min(0.5, static_cast<double>(span) / static_cast<double>(count + 1))) {}

  ROWBENCH_ANYWHERE std::int64_t integer(std::int64_t i) const {
    const std::uint64_t bits = random_.bits(i);
    const std::int64_t height = static_cast<std::int64_t>(slope_ * static_cast<double>(i)) +
                                static_cast<std::int64_t>(bits % 4) + (bits >> 49 == 0 ? spike : 0);
    return trend_ == Trend::rising ? height : span + spike + 4 - height;
  }
  ROWBENCH_ANYWHERE double real(std::int64_t i) const { return static_cast<double>(integer(i)); }

 private:
  static constexpr std::int64_t span = 30000, spike = 1000;  // Together within the range of every type.

  Random random_;
  Trend trend_;
  double slope_;
};

/// Factors of a recurrence that let every item count to the end of its row: odd integers, and for exact
/// floats 1 and -1. Other floats are under 1 in magnitude, so that nothing overflows.
struct Factors {
  Random random;
  bool exact;

  ROWBENCH_ANYWHERE std::uint64_t integer(std::int64_t i) const { return random.bits(i) | 1; }
  ROWBENCH_ANYWHERE double real(std::int64_t i) const {
    const double value = 2 * random.unit(i) - 1;
    return exact ? std::copysign(1.0, value) : value;
  }
};

/// A value of the `ranges` variants, for items numbered from `first` to `last`. Each item covers two numbers,
/// but for one that starts a row: so its first number is odd, and it is no neighbour of the row before.
ROWBENCH_ANYWHERE inline std::uint64_t range_of_items(std::int64_t first, std::int64_t last,
                                                      bool starts_row = false) {
  return static_cast<std::uint64_t>(2 * first + (starts_row ? 1 : 0)) << 32 |
         static_cast<std::uint32_t>(2 * last + 1);
}

}  // namespace rowbench::suite
