// The peers of a variant whose `task_of` is a ScanTask.
#pragma once

#include <thrust/iterator/reverse_iterator.h>

#include <baselines/cub_scan.cuh>
#include <baselines/thrust_scan.cuh>
#include <rowbench/operators.cuh>

#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/peer_layouts.cuh"

namespace rowbench::suite {

template <class V>
concept ScansFromEnd = V::from_row_end;

/// Returns `prepare(arguments, task)` for a forward scan of rows that have a length or offsets.
template <class V, class Task>
Call as_forward(const Arguments& a, const Task& task, auto prepare) {
  if constexpr (ScansFromEnd<V>) {
    const std::int64_t end =
        a.rows().items() + std::max<std::int64_t>(a.rows().count() - 1, 0) * gap_after_rows(a);
    return prepare(with_offsets(a, true),
                   task.through([=](auto first) { return thrust::make_reverse_iterator(first + end); }));
  } else {
    return prepare(with_offsets(a, false), task);
  }
}

/// The same for rows that are strided, which then seem adjacent.
template <class V, class Task>
Call as_adjacent(const Arguments& a, const Task& task, auto prepare) {
  const baselines::Places places = places_of(a, ScansFromEnd<V>);
  return prepare(as_packed(a, ScansFromEnd<V>),
                 task.through([=](auto first) { return baselines::permuted(first, places); }));
}

/// Thrust's scan by key is CUB's kernel, which is compiled once as long as they share a source.
template <class P, class V, class T>
void provide_scans(Catalog& catalog) {
  using namespace baselines;
  using Kind = Layout::Kind;
  using Offer = Offers<P, V, T>;
  const Offer offer{catalog};
  offer.peer("thrust", [](auto& a, auto task) {
    return as_forward<V>(a, task, [](const auto& b, auto forward) { return thrust_scan_by_key(b, forward); });
  });
  offer.peer("cub_by_key", every_layout(), [](auto& a, auto task) {
    if constexpr (Offer::peers_have_layouts) {
      if (a.layout.is_strided())
        return as_adjacent<V>(a, task, [](const auto& b, auto all) { return cub_scan_by_key(b, all); });
    }
    if constexpr (Offer::peers_have_layouts && Offer::is_first) {
      if (a.layout.kind == Kind::flags)
        return cub_scan_by_flags(with_offsets(a, false), task, static_cast<const std::uint8_t*>(a.marks));
    }
    return as_forward<V>(a, task, [](const auto& b, auto forward) { return cub_scan_by_key(b, forward); });
  });
#if ROWBENCH_HAS_CUB_SEGMENTED
  offer.peer("cub_segmented", {Kind::pitched, Kind::flags, Kind::keys}, [](auto& a, auto task) {
    return as_forward<V>(a, task, [](const auto& b, auto forward) { return cub_segmented_scan(b, forward); });
  });
#endif
  offer.looped(every_layout(), [](auto& a, auto task) {
    const auto each_row = [](const auto& b, auto rows) { return looped_scan(b, rows); };
    if constexpr (Offer::peers_have_layouts) {
      if (a.layout.inner > 1) return as_adjacent<V>(a, task, each_row);
    }
    return as_forward<V>(a, task, each_row);
  });
}

}  // namespace rowbench::suite
