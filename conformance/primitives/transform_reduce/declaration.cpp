#include "conformance/primitives/shapes.hpp"
#include "conformance/primitives/transform_reduce/variants.hpp"

namespace rowbench::suite {

Primitive declare_transform_reduce() {
  return declare<reduction::TransformReduce>({.ceiling = Ceiling::read,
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
                                                                   {"mean_variance", "65536x4096"}}});
}

}  // namespace rowbench::suite
