// What the declarations of the dense primitives share.
#pragma once

#include "conformance/model/primitive.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/values.hpp"

namespace rowbench::suite {

/// 2^28 items in regular rows of 5 to 2^28.
inline std::vector<std::string> row_length_sweep() {
  return {"53687091x5", "8388608x32",  "2684354x100", "268435x1000", "65520x4097",
          "5341x50257", "256x1048576", "16x16777216", "1x268435456"};
}

/// That sweep, and as many items in ragged rows.
inline std::vector<std::string> regular_and_ragged_sweep() {
  std::vector<std::string> shapes = row_length_sweep();
  shapes.insert(shapes.end(), {"uniform16@268435456", "uniform1000@268435456", "power_law@268435456"});
  return shapes;
}

/// Fills `arrays` inputs for sums whose terms are products of `factors` values.
inline Fill summands(int arrays = 1, int factors = 1) {
  return [=](Problem& problem, const Recipe& recipe) {
    Operand& operand = problem.operands.front();
    const std::int64_t items = operand.rows.items();
    for (int i = 0; i < arrays; ++i) {
      const Random random = recipe.random.fork(i);
      operand.arrays.push_back(
          recipe.pattern == Pattern::random
              ? random_values(recipe.type, items, random)
              : whole_values(recipe.type, items, random, operand.rows.longest(), factors));
      if (recipe.pattern == Pattern::special) {
        plant_special_values(operand.arrays.back(), operand.rows, random.fork("special"));
      }
    }
  };
}

/// Fills one input for a running or final extreme.
inline Fill extremes(Trend trend) {
  return [=](Problem& problem, const Recipe& recipe) {
    Operand& operand = problem.operands.front();
    const std::int64_t items = operand.rows.items();
    operand.arrays.push_back(recipe.pattern == Pattern::random
                                 ? random_values(recipe.type, items, recipe.random)
                                 : trending_values(recipe.type, items, recipe.random, trend));
    if (recipe.pattern == Pattern::special) {
      plant_special_values(operand.arrays.back(), operand.rows, recipe.random.fork("special"));
    }
  };
}

/// Writes the error bound of each prefix sum of `in` to every `stride`th element of `bounds`. An exclusive
/// scan has the same bounds, which count one term more than it needs.
template <class T>
void bound_prefix_sums(const T* in, Accumulated<T>* bounds, std::int64_t stride, reference::Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    SumBound<T> sum;
    for (std::int64_t i = rows.begin(row), end = rows.end(row); i < end; ++i) {
      sum.add(static_cast<double>(in[i]));
      bounds[i * stride] = sum.in_order();
    }
  }
}

}  // namespace rowbench::suite
