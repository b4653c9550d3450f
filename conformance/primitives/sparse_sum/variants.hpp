#pragma once

#include "conformance/primitives/descriptor.hpp"
#include "conformance/primitives/sparse_sum/operands.hpp"
#include "conformance/verify/inputs.hpp"
#include "reference/sparse_sum.hpp"

namespace rowbench::suite::sparse {

struct Add {
  static constexpr std::string_view name = "add";
  using ValueTypes = EightTypes;
  using Index = std::int32_t;
  static constexpr auto patterns = oracle::and_also(oracle::term_patterns, Pattern::composed);
  static constexpr bool reads_every_item = true;

  static Variant describe() {
    return {.outputs = {{"offsets", Output::Extent::offsets},
                        {"columns", Output::Extent::entries},
                        {"values", Output::Extent::entries}},
            .example = Example{{{"1x4", {{2, 3, 5, 8}, {10, 60, 20, 40}}},
                                {"1x6", {{1, 2, 4, 5, 7, 8}, {50, 30, 80, 30, 90, 10}}}},
                               {{0, 7}, {1, 2, 3, 4, 5, 7, 8}, {50, 40, 60, 80, 50, 90, 50}}}};
  }

  template <class T>
  static void reference(const Arguments& call, const Index* a_columns, const T* a, const Index* b_columns,
                        const T* b, Index* offsets, Index* columns, T* values) {
    reference::sparse_sum<T>({call.rows(0).all(), a_columns, a}, {call.rows(1).all(), b_columns, b},
                             {offsets, columns, values});
  }

  static void draw(Oracle& oracle) { draw_operands(oracle); }
  static void answer(Oracle& oracle);
  static void bound(Oracle& oracle);
};

struct SparseSum {
  static constexpr std::string_view name = "sparse_sum";
  using Variants = Types<Add>;
};

}  // namespace rowbench::suite::sparse
