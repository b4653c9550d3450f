#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rowbench::suite {

/// The kinds of value that a case is tried on. A variant has the first two, the third if it
/// `has_special_values`, and any that it names.
enum class Pattern {
  whole,      ///< Small whole numbers, on which every grouping gives the same result.
  random,     ///< Ordinary random values, on which float results must lie within a bound.
  special,    ///< Whole numbers among NaNs and infinities.
  ends,       ///< Only the first and the last item of a row count.
  masked,     ///< Most of a row is -inf, or the lowest finite value.
  far,        ///< A whole row lies far below zero.
  scaled,     ///< Rows are scaled by large and small powers of two.
  mixed,      ///< Small and large values share a row.
  zeros,      ///< Many values are 0 or -0.
  factors,    ///< A recurrence's factors are 0, tiny, large or near 1.
  subnormal,  ///< Whole multiples of the smallest subnormal.
  composed,   ///< Each row has its own profile, offset, scale and special values.
  lone,       ///< A few items with all their digits lie among zeros.
};

struct PatternInfo {
  std::string_view name;  ///< Of its pass.
  bool is_exact;          ///< Sums of its values are exact in any grouping.
  bool suits_integers;
};

constexpr PatternInfo info_of(Pattern pattern) {
  constexpr std::array<PatternInfo, 13> all{{{"whole numbers", true, true},
                                             {"random values", false, true},
                                             {"NaNs and infinities", true, false},
                                             {"row ends", true, true},
                                             {"masked rows", false, false},
                                             {"values far from zero", false, true},
                                             {"scaled rows", false, false},
                                             {"mixed magnitudes", false, false},
                                             {"zeros", true, true},
                                             {"extreme factors", false, true},
                                             {"subnormals", true, false},
                                             {"composed values", false, false},
                                             {"lone items", false, false}}};
  return all[static_cast<std::size_t>(pattern)];
}

/// One set of values. Each round of a pattern has others.
struct Draw {
  Draw(Pattern of = Pattern::whole, std::uint64_t number = 0) : pattern(of), round(number) {}
  bool operator==(const Draw&) const = default;

  Pattern pattern;
  std::uint64_t round;
};

}  // namespace rowbench::suite
