// What a data file holds. Nothing in this folder starts a thread, so a supervisor may load files and then
// fork.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/model/array.hpp"

namespace rowbench::suite {

using Dimensions = std::vector<std::int64_t>;

/// A place in a matrix, counted from 0.
struct Position {
  std::int32_t row;
  std::int32_t column;

  bool operator==(const Position&) const = default;
  bool operator<(const Position& other) const {
    return row != other.row ? row < other.row : column < other.column;
  }
};

/// A dense array with any number of axes, or a sparse matrix.
struct FileTensor {
  Dimensions dimensions;
  Array values;  ///< Row after row.
  /// Of a sparse matrix: where each value is, strictly increasing.
  std::optional<std::vector<Position>> positions;

  bool sparse() const { return positions.has_value(); }
};

/// The product of the dimensions. Throws InputError if those that are not 0 multiply to more than 2^50.
std::int64_t count_items(std::span<const std::int64_t> dimensions);

/// "(2, 3)", "(5,)" or "()", as Python writes a tuple.
std::string format_dimensions(const Dimensions& dimensions);

/// Throws InputError, saying that `what` needs them, if this machine has fewer bytes of memory.
void require_memory(std::int64_t bytes, std::string_view what);

/// Values whose first axis varies fastest, in the order in which the last does.
Array to_row_major(const Array& column_major, const Dimensions& dimensions);

}  // namespace rowbench::suite
