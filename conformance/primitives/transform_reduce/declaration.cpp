#include "conformance/primitives/shapes.hpp"
#include "conformance/primitives/transform_reduce/variants.hpp"

namespace rowbench::suite {

Primitive declare_transform_reduce() {
  return declare<reduction::TransformReduce>({.ceiling = Ceiling::read,
                                              .headline_variant = "sum_squares",
                                              .headline_shapes = regular_and_ragged_sweep(),
                                              .huge_shapes = shapes_past_32_bits()});
}

}  // namespace rowbench::suite
