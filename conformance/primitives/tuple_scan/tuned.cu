#include <rowbench/tuple_scan.cuh>

#include "conformance/primitives/tuned_scans.cuh"
#include "conformance/primitives/tuple_scan/tasks.cuh"

namespace rowbench::suite {

void add_tuned_tuple_scan(Primitive& primitive) {
  add_tuned_scans(
      primitive, for_each_tuple_scan,
      [](const auto&... arguments) { return inclusive_tuple_scan(arguments...); },
      [](const auto&... arguments) { return exclusive_tuple_scan(arguments...); });
}

}  // namespace rowbench::suite
