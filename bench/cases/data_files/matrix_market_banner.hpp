#pragma once

#include <span>
#include <string_view>

namespace rowbench::suite {

/// The first line of a Matrix Market file: `%%MatrixMarket matrix coordinate real general`.
struct Banner {
  enum class Layout { coordinate, array };
  enum class Field { real, integer, unsigned_integer, pattern };
  enum class Symmetry { general, symmetric, skew };

  Layout layout;
  Field field;
  Symmetry symmetry;

  /// From the line's words, in any letter case. Throws InputError.
  static Banner parse(std::span<const std::string_view> words);
};

}  // namespace rowbench::suite
