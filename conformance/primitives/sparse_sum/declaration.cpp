#include "conformance/primitives/sparse_sum/operands.hpp"
#include "conformance/verify/error_bound.hpp"
#include "reference/host/sparse_sum.hpp"

namespace rowbench::suite {

void add_tuned_sparse_sum(Primitive&);
void add_sparse_sum_baselines(Primitive&);
ClosedForm sparse_sum_closed_form();
Oracles sparse_sum_oracles();

namespace {

using reference::Rows;

template <class T>
reference::SparseInput<T> operand(const Arguments& a, int side) {
  return {a.rows(side).all(), a.input<std::int32_t>(2 * side), a.input<T>(2 * side + 1)};
}

template <class T>
reference::SparseOutput<T> result(const Arguments& a) {
  return {a.output<std::int32_t>(0), a.output<std::int32_t>(1), a.output<T>(2)};
}

/// A sum of two values is rounded once, which every comparison allows for; only repeats need a bound.
template <class T>
void bound_entries(const Arguments& arguments, Rows rows) {
  Accumulated<T>* bound = arguments.output<Accumulated<T>>(2);
  std::fill_n(bound, arguments.rows(0).items() + arguments.rows(1).items(), 0);
  if (arguments.modifier != "repeats") return;
  const auto a = operand<T>(arguments, 0), b = operand<T>(arguments, 1);
  std::int64_t i = 0, j = 0;
  for (std::int64_t row = 0; row < rows.last; ++row) {
    reference::merge_row(a, b, row, [&](std::int32_t column, T) {
      SumBound<T> sum;
      while (i < a.rows.end(row) && a.columns[i] == column) sum.add(static_cast<double>(a.values[i++]));
      while (j < b.rows.end(row) && b.columns[j] == column) sum.add(static_cast<double>(b.values[j++]));
      *bound++ = sum.in_any_order();
    });
  }
}

std::vector<std::string> every_modifier_on(const std::vector<std::string>& shapes) {
  std::vector<std::string> modified;
  for (const std::string& shape : shapes) {
    for (const std::string& modifier : sparse_modifiers()) modified.push_back((shape + ':').append(modifier));
  }
  return modified;
}

}  // namespace

Primitive declare_sparse_sum() {
  Primitive sum{
      .name = "sparse_sum",
      .operand_count = 2,
      .independent_rows = false,
      .item_limit = 200'000'000,  // Columns rise by up to 10 and are 32-bit.
      .lay_out = lay_out_sparse_operands,
      .modifiers = sparse_modifiers(),
      .headline_variant = "add",
      .headline_shapes = {"uniform16@33554432", "uniform1000@33554432", "power_law@33554432", "1x33554432"},
      .more_timed_shapes = {"6710886x5", "335544x100", "667x50257", "uniform1000@33554432:interleaved",
                            "uniform1000@33554432:identical", "uniform1000@33554432:unrelated",
                            "uniform1000@33554432:lopsided"},
      .more_checked_shapes = every_modifier_on({"1x50000", "uniform16@40000", "power_law@100000"})};

  Variant& add = sum.variants.emplace_back(
      Variant{.name = "add",
              .inputs = {Type::i32, std::nullopt},
              .outputs = {{"offsets", Output::Extent::offsets, Type::i32},
                          {"columns", Output::Extent::entries, Type::i32},
                          {"values", Output::Extent::entries}},
              .fill = fill_sparse_operands,
              .example = Example{{{"1x4", {{2, 3, 5, 8}, {10, 60, 20, 40}}},
                                  {"1x6", {{1, 2, 4, 5, 7, 8}, {50, 30, 80, 30, 90, 10}}}},
                                 {{0, 7}, {1, 2, 3, 4, 5, 7, 8}, {50, 40, 60, 80, 50, 90, 50}}}});
  add.specify(EightTypes{}, []<class T>(Tag<T>, const Arguments& a, Rows) {
    reference::sparse_sum(operand<T>(a, 0), operand<T>(a, 1), result<T>(a));
  });
  add.bound_errors([]<class T>(Tag<T>, const Arguments& a, Rows rows) { bound_entries<T>(a, rows); });
  sum.implement_host().provide_direct(add.name, EightTypes{},
                                      []<class T>(Tag<T>, const Arguments& a, Stream) {
                                        host::sparse_sum(operand<T>(a, 0), operand<T>(a, 1), result<T>(a));
                                      });

  sum.oracles = sparse_sum_oracles();
  sum.swept_lengths = SweptLengths::some;
  if constexpr (ROWBENCH_HAS_CUDA) {
    sum.add_closed_form(sparse_sum_closed_form());
    add_tuned_sparse_sum(sum);
    add_sparse_sum_baselines(sum);
  }
  return sum;
}

}  // namespace rowbench::suite
