#include "conformance/primitives/transform/variants.hpp"

namespace rowbench::suite {

Primitive declare_transform() {
  return declare<elementwise::Transform>(
      {.reads_offsets = false,
       .headline_shapes = {"262144x1024"},
       .more_timed_shapes = {"13421772x5", "671088x100", "1335x50257", "1x67108864"},
       .swept_lengths = SweptLengths::none,
       .huge_shapes = {"1x1073741825", "1x2147483647", "1x4294979641"}});
}

}  // namespace rowbench::suite
