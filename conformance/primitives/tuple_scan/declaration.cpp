#include "conformance/primitives/shapes.hpp"
#include "conformance/primitives/tuple_scan/variants.hpp"

namespace rowbench::suite {

Primitive declare_tuple_scan() {
  return declare<tuple_scan::TupleScan>(
      {.headline_shapes = row_length_sweep(),
       .more_timed_shapes = {"uniform16@67108864", "power_law@67108864"},
       .huge_shapes = shapes_past_32_bits(),
       .layouts = every_layout(),
       .layout_workloads = {{"inclusive_affine_soa", "8x8192x2048"}, {"reverse_affine_soa", "65536x2048"}}});
}

}  // namespace rowbench::suite
