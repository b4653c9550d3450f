// Folds rows the naive way: each thread walks a short chunk, the chunks' totals are scanned, and each thread
// walks again. Nothing is shared or waited for within a kernel.
//
// A Fold has a `State`, `State item(Place)`, an associative `State join(earlier, later)`, and `write(Place,
// State)`, which is given the fold of each row up to each of its items.
#pragma once

#include "conformance/verify/grid.hpp"
#include "conformance/verify/rows.hpp"

namespace rowbench::suite::oracle {

/// Short, so that what all running threads touch stays in the caches.
inline constexpr std::int64_t chunk_length = 16;

inline std::int64_t chunks_in(std::int64_t count) { return (count + chunk_length - 1) / chunk_length; }

/// The fold of consecutive items, from the last start of a row among them if there is one.
template <class Fold>
struct Stretch {
  typename Fold::State state;
  bool holds_start;

  ROWBENCH_ANYWHERE Stretch then(const Stretch& later) const {
    return later.holds_start ? later : Stretch{Fold::join(state, later.state), holds_start};
  }
};

template <class Fold>
Array allocate_stretches(Device& device, std::int64_t count) {
  return device.allocate_array(Type::u64, count * static_cast<std::int64_t>(sizeof(Stretch<Fold>) / 8));
}

/// Extends each stretch back to the first.
template <class Fold>
void scan_stretches(Device& device, Stretch<Fold>* stretches, std::int64_t count) {
  if (count <= 1) return;
  const Array memory = allocate_stretches<Fold>(device, chunks_in(count));
  auto* totals = memory.data<Stretch<Fold>>();
  for_each_index(device, chunks_in(count), [=] ROWBENCH_ANYWHERE(std::int64_t chunk) {
    std::int64_t i = chunk * chunk_length;
    Stretch<Fold> total = stretches[i];
    while (++i < count && i % chunk_length != 0) stretches[i] = total = total.then(stretches[i]);
    totals[chunk] = total;
  });
  scan_stretches(device, totals, chunks_in(count));
  for_each_index(device, count, [=] ROWBENCH_ANYWHERE(std::int64_t i) {
    if (i >= chunk_length) stretches[i] = totals[i / chunk_length - 1].then(stretches[i]);
  });
}

template <class Fold>
struct WalkChunk {
  DeviceRows rows;
  Fold fold;
  Stretch<Fold>* totals;
  bool writes;  ///< The first walk leaves the chunks' totals; the second, given their scan, the results.

  ROWBENCH_ANYWHERE void operator()(std::int64_t chunk) const {
    Place place = rows.place_of(chunk * chunk_length);
    Stretch<Fold> total{fold.item(place), place.starts_row()};
    if (writes && chunk > 0) total = totals[chunk - 1].then(total);
    for (;;) {
      if (writes) fold.write(place, total.state);
      if (place.item + 1 == rows.items || (place.item + 1) % chunk_length == 0) break;
      place = rows.after(place);
      total = total.then({fold.item(place), place.starts_row()});
    }
    if (!writes) totals[chunk] = total;
  }
};

template <class Fold>
void fold_rows(Device& device, const DeviceRows& rows, const Fold& fold) {
  static_assert(alignof(Stretch<Fold>) == 8);
  const std::int64_t chunks = chunks_in(rows.items);
  const Array memory = allocate_stretches<Fold>(device, chunks);
  auto* totals = memory.data<Stretch<Fold>>();
  for_each_index(device, chunks, WalkChunk<Fold>{rows, fold, totals, false});
  scan_stretches(device, totals, chunks);
  for_each_index(device, chunks, WalkChunk<Fold>{rows, fold, totals, true});
}

}  // namespace rowbench::suite::oracle
