// The GPU implementations of a variant whose `task_of` is a ScanTask.
#pragma once

#include <baselines/cub_scan.cuh>
#include <baselines/thrust_scan.cuh>

#include "conformance/primitives/parts.cuh"

namespace rowbench::suite {

/// Thrust's scan by key is CUB's kernel, which is compiled once as long as they share a source.
template <class P, class V, class T>
void provide_scans(Catalog& catalog) {
  const Offers<P, V, T> offer{catalog};
  offer.tuned();
  offer.peer("thrust", [](auto& a, auto task) { return baselines::thrust_scan_by_key(a, task); });
  offer.peer("cub_by_key", [](auto& a, auto task) { return baselines::cub_scan_by_key(a, task); });
#if ROWBENCH_HAS_CUB_SEGMENTED
  offer.peer("cub_segmented", [](auto& a, auto task) { return baselines::cub_segmented_scan(a, task); });
#endif
  offer.looped([](auto& a, auto task) { return baselines::looped_scan(a, task); });
}

}  // namespace rowbench::suite
