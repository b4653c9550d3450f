// Folds rows the naive way: each thread walks a strip of items, the strips' totals are scanned, and each
// thread walks again. Nothing is shared or waited for within a kernel.
#pragma once

#include <concepts>

#include "conformance/verify/grid.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::oracle {

/// `join` is associative. `write` is given the fold of each row up to each of its items.
template <class F>
concept RowFold = requires(const F fold, Place place, typename F::State state) {
  { fold.item(place) } -> std::same_as<typename F::State>;
  { F::join(state, state) } -> std::same_as<typename F::State>;
  fold.write(place, state);
};

/// Whether that fold includes the item itself. If not, a row's first item gets `State{}`.
enum class Prefix { inclusive, exclusive };

/// The fold of consecutive items, from the last start of a row among them if there is one.
template <class Fold>
struct Stretch {
  typename Fold::State state;
  std::int64_t starts;  ///< Of rows. A `bool` would leave padding, whose copying initcheck reports.

  ROWBENCH_ANYWHERE Stretch then(const Stretch& later) const {
    return {later.starts > 0 ? later.state : Fold::join(state, later.state), starts + later.starts};
  }
};

template <class Fold>
Array allocate_stretches(Device& device, std::int64_t count) {
  static_assert(alignof(Stretch<Fold>) == 8);
  return device.allocate_array(Type::u64, count * static_cast<std::int64_t>(sizeof(Stretch<Fold>) / 8));
}

template <class Fold>
struct ScanGroups {
  static constexpr std::int64_t group = 16;

  Stretch<Fold>*stretches, *totals;
  std::int64_t count;
  bool
      spreads;  ///< The first pass scans each group; the second adds the scanned totals of the groups before.

  ROWBENCH_ANYWHERE void operator()(std::int64_t index) const {
    if (spreads) {
      stretches[index] = totals[index / group - 1].then(stretches[index]);
      return;
    }
    std::int64_t i = index * group;
    Stretch<Fold> total = stretches[i];
    while (++i < count && i % group != 0) stretches[i] = total = total.then(stretches[i]);
    totals[index] = total;
  }
};

/// Extends each stretch back to the first.
template <class Fold>
void scan_stretches(Device& device, Stretch<Fold>* stretches, std::int64_t count) {
  constexpr std::int64_t group = ScanGroups<Fold>::group;
  if (count <= 1) return;
  const std::int64_t groups = (count + group - 1) / group;
  const Array memory = allocate_stretches<Fold>(device, groups);
  auto* totals = memory.data<Stretch<Fold>>();
  for_each_index(device, groups, ScanGroups<Fold>{stretches, totals, count, false});
  scan_stretches(device, totals, groups);
  for_each_index(device, group, count, ScanGroups<Fold>{stretches, totals, count, true});
}

template <class Fold>
struct WalkStrip {
  Strips strips;
  Fold fold;
  Prefix prefix;
  Stretch<Fold>* before;  ///< For each strip, and for the chunk's end.
  bool writes;  ///< The first walk leaves the strips' totals; the second, given their scan, the results.

  ROWBENCH_ANYWHERE void operator()(std::int64_t strip) const {
    const std::int64_t first = strips.begin(strip), last = strips.begin(strip + 1) - 1;
    Place place = strips.rows.place_of(writes ? first : last);
    if (!writes) place.item = place.begin > first ? place.begin : first;  // Only the last row carries on.
    Stretch<Fold> total = writes ? before[strip] : Stretch<Fold>{};
    for (bool empty = !writes;; empty = false, place = strips.rows.after(place)) {
      const Stretch<Fold> item{fold.item(place), place.starts_row() ? 1 : 0};
      if (writes && prefix == Prefix::exclusive)
        fold.write(place, item.starts > 0 ? typename Fold::State{} : total.state);
      total = empty ? item : total.then(item);
      if (writes && prefix == Prefix::inclusive) fold.write(place, total.state);
      if (place.item == last) break;
    }
    if (!writes) before[strip + 1] = total;
  }
};

/// `carry` holds the fold of the row that is open at the chunk's start, and is left with that at its end.
template <RowFold Fold>
void fold_rows(Device& device, const DeviceRows& rows, const Fold& fold, Prefix prefix = Prefix::inclusive,
               Array* carry = nullptr) {
  const Strips strips{rows,
                      device.is_gpu() ? 16 : 1024};  // Short on a GPU, so that all running strips stay in L1.
  const std::int64_t words = sizeof(Stretch<Fold>) / 8;
  const Array memory = allocate_stretches<Fold>(device, strips.count() + 1);
  device.fill(memory.head(words).bytes(), std::byte{0});
  if (carry != nullptr) device.copy(memory.bytes().data(), carry->bytes());
  auto* before = memory.data<Stretch<Fold>>();
  for_each_index(device, 0, strips.count(), WalkStrip<Fold>{strips, fold, prefix, before, false},
                 strips.length);
  scan_stretches(device, before, strips.count() + 1);
  for_each_index(device, 0, strips.count(), WalkStrip<Fold>{strips, fold, prefix, before, true},
                 strips.length);
  if (carry == nullptr || rows.last_item == rows.items) return;
  *carry = allocate_stretches<Fold>(device, 1);
  device.copy(carry->bytes().data(), memory.part(strips.count() * words, words).bytes());
}

/// Over the oracle's chunk. Each chunk of a trial must make the same calls.
template <RowFold Fold>
void fold_rows(Oracle& oracle, const Fold& fold, Prefix prefix = Prefix::inclusive) {
  fold_rows(oracle.device(), oracle.rows(), fold, prefix, &oracle.next_carry());
}

}  // namespace rowbench::suite::oracle
