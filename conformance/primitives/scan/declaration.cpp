#include "conformance/primitives/scan/variants.hpp"
#include "conformance/primitives/shapes.hpp"

namespace rowbench::suite {

Primitive declare_scan() {
  return declare<scan::Scan>(
      {.headline_shapes = regular_and_ragged_sweep(), .huge_shapes = shapes_past_32_bits()});
}

}  // namespace rowbench::suite
