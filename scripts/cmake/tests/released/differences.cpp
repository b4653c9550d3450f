#include "conformance/primitives/dense.hpp"
#include "reference/arithmetic.hpp"
#include "released.hpp"

using namespace rowbench;
using namespace rowbench::suite;

namespace {

using DifferenceTypes = Types<std::int32_t, float>;

template <class T>
void solve(const Arguments& a, reference::Rows rows) {
  using Ring = reference::Ring<reference::Wide<T>>;
  const T* in = a.input<T>();
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    T previous = 0;
    for (std::int64_t i = rows.begin(row); i < rows.end(row); ++i) {
      const T item = in[i];
      a.output<T>(0)[i] = static_cast<T>(static_cast<Ring>(item) - static_cast<Ring>(previous));
      previous = item;
    }
    a.output<T>(1)[row] = previous;
  }
}

template <class T>
void bound(const Arguments& a, reference::Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    SumBound<T> sum;
    sum.add(1);
    a.output<Accumulated<T>>(1)[row] = 0;
    for (std::int64_t i = rows.begin(row); i < rows.end(row); ++i)
      a.output<Accumulated<T>>(0)[i] = sum.in_order();
  }
}

void fill(Problem& problem, const Recipe& recipe) {
  Operand& operand = problem.operands.front();
  const std::int64_t items = operand.rows.items();
  if (recipe.modifier == "rising") return extremes(Trend::rising)(problem, recipe);
  if (recipe.modifier == "counting") {
    operand.arrays = {tabulate(recipe.type, items, [](auto, std::int64_t i) { return i % 1000; })};
    return;
  }
  const Random random = recipe.random.fork(0);
  operand.arrays = {recipe.pattern == Pattern::random
                        ? random_values(recipe.type, items, random)
                        : whole_values(recipe.type, items, random, operand.rows.longest())};
  if (recipe.pattern == Pattern::special) plant_special_values(operand.arrays[0], operand.rows, random);
}

}  // namespace

Primitive declare_differences() {
  Primitive primitive{
      .name = "differences",
      .ceiling = Ceiling::copy,
      .variants = {},
      .implementations = {},
      .operand_count = 1,
      .reads_offsets = true,
      .independent_rows = true,
      .item_limit = 1 << 30,
      .lay_out = [](const RowLayout& rows, const Shape& shape,
                    Random) { return std::vector{shape.modifier == "rising" ? rows.as_ragged() : rows}; },
      .modifiers = {"rising", "counting"},
      .headline_variant = "adjacent",
      .headline_shapes = {"1000x1000"},
      .more_timed_shapes = {"10x10"},
      .more_checked_shapes = {"7x9:rising", "7x9:counting"},
      .closed_form = std::nullopt,
      .oracles = difference_oracles(),
      .swept_lengths = SweptLengths::none};
  Variant& variant = primitive.variants.emplace_back(Variant{
      .name = "adjacent",
      .inputs = {std::nullopt},
      .outputs = {{.name = "steps", .extent = Output::Extent::items, .type = std::nullopt, .fields = 1},
                  {"last", Output::Extent::rows}},
      .fill = fill,
      .example = Example{{Example::Part{"2+1", {{3, 5, 4}}}}, {{3, 2, 4}, {5, 4}}},
      .in_place = false,
      .exact_on_whole = true,
      .has_special_values = true});
  variant.specify(DifferenceTypes{},
                  []<class T>(Tag<T>, const Arguments& a, reference::Rows rows) { solve<T>(a, rows); });
  variant.bound_errors([]<class T>(Tag<T>, const Arguments& a, reference::Rows rows) { bound<T>(a, rows); });

  primitive.implement_host().provide_direct(
      variant.name, DifferenceTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
        host::for_each_part(a.rows().all(), [&](reference::Rows part) { solve<T>(a, part); });
      });
  return primitive;
}
