#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;

/// Solves a sparse sum, then writes it again with `copies(index, column, value)` of each entry, as far as
/// they fit.
template <class Copies>
void rewrite_entries(const Launch& call, Copies copies) {
  call.solve();
  auto *offsets = call.out<std::int32_t>(0), *columns = call.out<std::int32_t>(1);
  const std::int32_t count = offsets[call.rows().count()];
  const std::vector<std::int32_t> old_columns(columns, columns + count);
  const std::vector<float> old_values(call.out(2), call.out(2) + count);
  const std::int64_t capacity = call.items() + call.arguments.rows(1).items();
  std::int32_t from = 0, to = 0;
  for (std::int64_t row = 1; row <= call.rows().count(); offsets[row++] = to) {
    for (; from < offsets[row]; ++from) {
      const int wanted = copies(from, old_columns[from], old_values[from]);
      for (int copy = 0; copy < wanted && to < capacity; ++copy, ++to) {
        columns[to] = old_columns[from];
        call.out(2)[to] = old_values[from] / static_cast<float>(wanted);
      }
    }
  }
}

}  // namespace

void plant_transform_and_sparse_faults(Planter& planter) {
  planter.plant("tail_dropped", {"transform", "multiply_add"}, "whole numbers", [](const Launch& call) {
    call.solve({0, 1, call.items() / 4 * 4});
  });
  planter.plant("second_output_repeats_first", {"transform", "multiply_add_and_sum"}, "whole numbers",
                [](const Launch& call) {
                  call.solve();
                  std::copy_n(call.out(0), call.items(), call.out(1));
                });

  const Planter::Target sum{"sparse_sum", "add"};
  planter.plant("pair_unmerged_at_a_tile", sum, "whole numbers", [](const Launch& call) {
    rewrite_entries(call, [](std::int32_t index, std::int32_t, float) { return index == 2047 ? 2 : 1; });
  });
  planter
      .plant("zeros_dropped", sum, "whole numbers",
             [](const Launch& call) {
               rewrite_entries(call,
                               [](std::int32_t, std::int32_t, float value) { return value == 0 ? 0 : 1; });
             })
      .on("211x63");
  planter.plant("largest_column_as_sentinel", sum, ":largest: whole numbers", [](const Launch& call) {
    rewrite_entries(call,
                    [](std::int32_t, std::int32_t column, float) { return column == INT32_MAX ? 0 : 1; });
  });
  planter.plant("empty_result_unwritten", sum, "whole numbers", [](const Launch& call) {
    if (call.items() + call.arguments.rows(1).items() > 0) call.solve();
  });
}

}  // namespace rowbench::suite
