#pragma once

#include <vector>

#include "conformance/model/array.hpp"
#include "conformance/model/pattern.hpp"
#include "conformance/model/row_layout.hpp"

namespace rowbench::suite {

/// Arrays that share one division into rows.
struct Operand {
  RowLayout rows;
  std::vector<Array> arrays;
};

/// The inputs of one call: one operand for a dense primitive, two for a sparse sum.
struct Problem {
  std::vector<Operand> operands;

  std::int64_t rows() const { return operands.front().rows.count(); }

  std::int64_t items() const {
    std::int64_t total = 0;
    for (const Operand& operand : operands) total += operand.rows.items();
    return total;
  }

  std::vector<RowLayout> layouts() const {
    std::vector<RowLayout> all;
    all.reserve(operands.size());
    for (const Operand& operand : operands) all.push_back(operand.rows);
    return all;
  }

  /// The leading `count` rows, sharing their memory with this problem.
  Problem head(std::int64_t count) const {
    Problem result = *this;
    for (Operand& operand : result.operands) {
      operand.rows = operand.rows.head(count);
      for (Array& array : operand.arrays) array = array.head(operand.rows.items());
    }
    return result;
  }
};

}  // namespace rowbench::suite
