// The two operands of a sparse sum.
#pragma once

#include <algorithm>

#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::sparse {

/// How they relate, which a shape's modifier says. docs/cases.md describes each.
enum class Relation {
  identical,
  cancelling,
  interleaved,
  disjoint,
  unrelated,
  lopsided,
  left_empty,
  right_empty,
  largest,
  repeats,
  wide,
  random
};

/// In the order of Relation.
inline constexpr std::array modifiers{"identical", "cancelling", "interleaved", "disjoint",
                                      "unrelated", "lopsided",   "left_empty",  "right_empty",
                                      "largest",   "repeats",    "wide"};

inline Relation relation_of(const std::string& modifier) {
  return static_cast<Relation>(std::find(modifiers.begin(), modifiers.end(), modifier) - modifiers.begin());
}

/// Both are ragged, whatever the shape.
std::vector<RowLayout> lay_out_operands(const RowLayout& rows, const Shape& shape, Random random);

/// Gives each its columns and its values.
void draw_operands(Oracle& oracle);

}  // namespace rowbench::suite::sparse
