#include "conformance/primitives/scan/variants.hpp"
#include "conformance/primitives/shapes.hpp"

namespace rowbench::suite {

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

}  // namespace rowbench::suite
