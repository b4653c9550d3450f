#include "conformance/primitives/sparse_sum/operands.hpp"

#include <numeric>

#include "conformance/verify/values.hpp"
#include "reference/arithmetic.hpp"

namespace rowbench::suite {
namespace {

constexpr int lopsided_ratio = 1000;

RowLayout with_shuffled_lengths(const RowLayout& rows, Random random) {
  std::vector<std::int64_t> offsets(rows.count() + 1);
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    offsets[row + 1] = rows.end(row) - rows.begin(row);
    std::swap(offsets[row + 1], offsets[random.below(row, row + 1) + 1]);
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return RowLayout(offsets);
}

RowLayout with_fewer_items(const RowLayout& rows) {
  std::vector<std::int64_t> offsets(rows.count() + 1);
  for (std::int64_t row = 0; row <= rows.count(); ++row) offsets[row] = rows.begin(row) / lopsided_ratio;
  return RowLayout(offsets);
}

/// The columns of operand `side`, 0 or 1.
Array draw_columns(const RowLayout& rows, int side, const std::string& modifier, Random random) {
  const bool repeats = modifier == "repeats", interleaved = modifier == "interleaved";
  const bool shifts_up = modifier == "disjoint" && side == 1, shifts_to_top = modifier == "largest";
  const std::int64_t stride = interleaved ? 2 : modifier == "lopsided" && side == 1 ? lopsided_ratio / 2 : 1;
  const auto step = [&](std::int64_t i) -> std::int64_t {
    if (!repeats) return stride * (1 + static_cast<std::int64_t>(random.bits(i) % 5));
    const bool in_long_run = i / 10000 % 3 == 1;
    return in_long_run ? 0 : static_cast<std::int64_t>(random.bits(i) % 3);
  };
  Array array(Type::i32, rows.items());
  auto* columns = array.data<std::int32_t>();
  host::for_each_row(rows.all(), [&](std::int64_t, std::int64_t begin, std::int64_t end) {
    std::int64_t column = repeats ? 0 : interleaved ? side - 2 : shifts_up ? 5 * (end - begin) : -1;
    for (std::int64_t i = begin; i < end; ++i) columns[i] = static_cast<std::int32_t>(column += step(i));
    for (std::int64_t i = begin; shifts_to_top && i < end; ++i) {
      columns[i] += static_cast<std::int32_t>(std::numeric_limits<std::int32_t>::max() - column);
    }
  });
  return array;
}

Array draw_values(const RowLayout& rows, const Recipe& recipe, Random random) {
  if (recipe.pattern == Pattern::random) return random_values(recipe.type, rows.items(), random);
  Array values = whole_values(recipe.type, rows.items(), random, 1);
  if (recipe.pattern == Pattern::special) plant_special_values(values, rows, random.fork("special"));
  return values;
}

Array negated(const Array& values) {
  return tabulate(values.type(), values.count(), [&]<class T>(Tag<T>, std::int64_t i) {
    return -static_cast<reference::Ring<reference::Wide<T>>>(values.data<T>()[i]);
  });
}

}  // namespace

const std::vector<std::string>& sparse_modifiers() {
  static const std::vector<std::string> modifiers{"identical", "cancelling", "interleaved", "disjoint",
                                                  "unrelated", "lopsided",   "left_empty",  "right_empty",
                                                  "largest",   "repeats"};
  return modifiers;
}

std::vector<RowLayout> lay_out_sparse_operands(const RowLayout& rows, const Shape& shape, Random random) {
  const RowLayout full = rows.as_ragged();
  if (shape.modifier == "unrelated") return {full, with_shuffled_lengths(rows, random)};
  if (shape.modifier == "lopsided") return {full, with_fewer_items(rows)};
  if (shape.modifier == "left_empty") return {RowLayout(rows.count(), 0).as_ragged(), full};
  if (shape.modifier == "right_empty") return {full, RowLayout(rows.count(), 0).as_ragged()};
  return {full, full};
}

void fill_sparse_operands(Problem& problem, const Recipe& recipe) {
  for (int side = 0; side < 2; ++side) {
    Operand& operand = problem.operands[side];
    const Random random = recipe.random.fork(side);
    operand.arrays = {draw_columns(operand.rows, side, recipe.modifier, random.fork("columns")),
                      draw_values(operand.rows, recipe, random.fork("values"))};
  }
  const std::vector<Array>& a = problem.operands[0].arrays;
  std::vector<Array>& b = problem.operands[1].arrays;
  if (recipe.modifier == "identical") b[0] = a[0];
  if (recipe.modifier == "cancelling") b = {a[0], negated(a[1])};
}

}  // namespace rowbench::suite
