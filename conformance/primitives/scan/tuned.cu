#include <rowbench/scan.cuh>

#include "conformance/primitives/scan/tasks.cuh"
#include "conformance/primitives/tuned_scans.cuh"

namespace rowbench::suite {

void add_tuned_scan(Primitive& primitive) {
  add_tuned_scans(
      primitive, for_each_scan, [](const auto&... arguments) { return inclusive_scan(arguments...); },
      [](const auto&... arguments) { return exclusive_scan(arguments...); });
}

}  // namespace rowbench::suite
