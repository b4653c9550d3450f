// The built-in primitives, with the shapes that their suites have.
#include "conformance/primitives/compiled.hpp"
#include "conformance/primitives/normalize/variants.hpp"
#include "conformance/primitives/scan/variants.hpp"
#include "conformance/primitives/sparse_sum/variants.hpp"
#include "conformance/primitives/transform/variants.hpp"
#include "conformance/primitives/transform_reduce/variants.hpp"
#include "conformance/primitives/tuple_scan/recurrences.hpp"

namespace rowbench::suite {
namespace {

/// 2^28 items in regular rows of 5 to 2^28.
std::vector<std::string> row_length_sweep() {
  return {"53687091x5", "8388608x32",  "2684354x100", "268435x1000", "65520x4097",
          "5341x50257", "256x1048576", "16x16777216", "1x268435456"};
}

/// That sweep, and as many items in ragged rows.
std::vector<std::string> regular_and_ragged_sweep() {
  std::vector<std::string> shapes = row_length_sweep();
  shapes.insert(shapes.end(), {"uniform16@268435456", "uniform1000@268435456", "power_law@268435456"});
  return shapes;
}

/// Where an index or a byte offset of four-byte items first overflows 32 bits, in one row and in many.
std::vector<std::string> shapes_past_32_bits() {
  return {"1x1073741825", "1x2147483647", "1x4294979641", "4294979641x1", "65537x65537"};
}

Primitive declare_scan() {
  return declare<scan::Scan>({.headline_shapes = regular_and_ragged_sweep(),
                              .huge_shapes = shapes_past_32_bits(),
                              .layouts = every_layout(),
                              .layout_workloads = {{"inclusive_sum", "1x16384x16384"},
                                                   {"inclusive_sum", "1x8388608x32"},
                                                   {"inclusive_sum", "1x67108864x3"},
                                                   {"inclusive_sum", "64x4096x1024"},
                                                   {"inclusive_sum", "1024x16384x16"},
                                                   {"inclusive_sum", "65536x16x256"},
                                                   {"inclusive_sum", "259x1001x1037"},
                                                   {"inclusive_sum", "262144x1000:pitch1024"},
                                                   {"inclusive_sum", "uniform16@268435456:flags"},
                                                   {"inclusive_sum", "uniform16@268435456:keys"},
                                                   {"reverse_inclusive_sum", "65536x4096"},
                                                   {"reverse_inclusive_sum", "16x16777216"},
                                                   {"logcumsumexp", "65536x4096"}}});
}

Primitive declare_tuple_scan() {
  return declare<tuple_scan::TupleScan>(
      {.headline_shapes = row_length_sweep(),
       .more_timed_shapes = {"uniform16@67108864", "power_law@67108864"},
       .huge_shapes = shapes_past_32_bits(),
       .layouts = every_layout(),
       .layout_workloads = {{"inclusive_affine_soa", "8x8192x2048"}, {"reverse_affine_soa", "65536x2048"}},
       .fused_workloads = {"recurrence/f32/16384x4096", "recurrence/f32/8x4096x2048",
                           "recurrence/bf16/16384x4096", "recurrence/bf16/8x4096x2048",
                           "recurrence_backward/f32/16384x4096", "recurrence_backward/f32/8x4096x2048"}});
}

Primitive declare_transform_reduce() {
  return declare<reduction::TransformReduce>(
      {.ceiling = Ceiling::read,
       .headline_variant = "sum_squares",
       .headline_shapes = regular_and_ragged_sweep(),
       .huge_shapes = shapes_past_32_bits(),
       .layouts = strided_layouts(),
       .layout_workloads = {{"sum", "1x16384x16384"},
                            {"sum", "1x8388608x32"},
                            {"sum", "1x67108864x3"},
                            {"sum", "1024x16384x16"},
                            {"sum", "262144x1000:pitch1024"},
                            {"mean_variance", "8388608x32"},
                            {"mean_variance", "65536x4096"}},
       .fused_workloads = {"sum/f32/uniform16@33554432:inner8", "sum/f32/uniform16@2097152:inner128",
                           "sum/f32/uniform1000@8388608:inner32", "sum/f32/uniform1000@262144:inner1024",
                           "sum/f32/power_law@33554432:inner8", "sum/f32/power_law@8388608:inner32",
                           "sum/f32/power_law@2097152:inner128"}});
}

Primitive declare_normalize() {
  return declare<normalizing::Normalize>(
      {.headline_shapes = {"2092x128256", "uniform16@268435456"},
       .more_timed_shapes = {"13421772x5", "671088x100", "1335x50257", "16x4194304", "1x67108864"},
       // Wide vectors that outgrow L2, and so take two passes.
       .more_checked_shapes = {"uniform50@16400:inner1037:gpu"},
       .huge_shapes = {"1x2147483647", "65537x65537"},
       .layouts = strided_layouts(),
       .fused_workloads = {"softmax/f32/uniform16@268435456", "softmax/f32/uniform1000@268435456",
                           "softmax/f32/power_law@268435456", "softmax/f32/uniform16@33554432:inner8",
                           "softmax/f32/uniform1000@33554432:inner8", "softmax/f32/8388608x32",
                           "softmax/f32/268435x1000", "softmax/f32/8388x32000", "softmax/f32/5341x50257",
                           "softmax/f32/2092x128256", "softmax/f32/256x1048576", "softmax/bf16/4185x128256",
                           "log_softmax/f32/2092x128256", "rms/bf16/131072x4096",
                           "softmax_backward/f32/2092x128256"}});
}

Primitive declare_transform() {
  return declare<elementwise::Transform>(
      {.reads_offsets = false,
       .headline_shapes = {"262144x1024"},
       .more_timed_shapes = {"13421772x5", "671088x100", "1335x50257", "1x67108864"},
       .swept_lengths = SweptLengths::none,
       .huge_shapes = {"1x1073741825", "1x2147483647", "1x4294979641"}});
}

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

}  // namespace

/// In canonical.cpp.
void add_canonical_orders(Primitive& primitive);

/// See parts.cuh.
template <int Number>
void provide_part(Catalog& catalog);

Catalog Catalog::built_in() {
  Catalog catalog;
  for (const auto declare : {declare_scan, declare_tuple_scan, declare_transform_reduce, declare_transform,
                             declare_sparse_sum, declare_normalize}) {
    Primitive& primitive = catalog.add(declare());
    add_canonical_orders(primitive);
    add_compiled(primitive);
  }
  [&]<int... Number>(std::integer_sequence<int, Number...>) { (provide_part<Number>(catalog), ...); }
  (std::make_integer_sequence<int, ROWBENCH_GPU_PARTS>{});
  return catalog;
}

}  // namespace rowbench::suite
