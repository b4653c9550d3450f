#include "conformance/primitives/sparse_sum/variants.hpp"

namespace rowbench::suite {

Primitive declare_sparse_sum() {
  std::vector<std::string> checked;
  // The last is too large for the kernel with short slices.
  for (const char* shape : {"1x50000:", "uniform16@40000:", "power_law@100000:", "uniform16@500000:"}) {
    for (const char* modifier : sparse::modifiers) checked.push_back(std::string(shape) + modifier);
  }
  return declare<sparse::SparseSum>(
      {.operand_count = 2,
       .independent_rows = false,
       .item_limit = INT32_MAX / 2,  // The result has 32-bit offsets.
       .lay_out = sparse::lay_out_operands,
       .modifiers = {sparse::modifiers.begin(), sparse::modifiers.end()},
       .headline_shapes = {"uniform16@33554432", "uniform1000@33554432", "power_law@33554432", "1x33554432"},
       .more_timed_shapes = {"6710886x5", "335544x100", "667x50257", "uniform1000@33554432:interleaved",
                             "uniform1000@33554432:identical", "uniform1000@33554432:unrelated",
                             "uniform1000@33554432:lopsided"},
       .more_checked_shapes = checked,
       .swept_lengths = SweptLengths::some,
       .huge_shapes = {"1x1073741822", "512x2097150"}});
}

}  // namespace rowbench::suite
