// Rows as the oracle's kernels see them, and where a result that belongs to an item goes.
#pragma once

#include "conformance/verify/view.hpp"

namespace rowbench::suite::oracle {

/// The first index from `low` to `high` at which `is_before` fails, or `high`.
template <class IsBefore>
ROWBENCH_ANYWHERE std::int64_t bisect(std::int64_t low, std::int64_t high, IsBefore is_before) {
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// An item, and the row that holds it.
struct Place {
  std::int64_t item, row, begin, end;

  ROWBENCH_ANYWHERE std::int64_t column() const { return item - begin; }
  ROWBENCH_ANYWHERE std::int64_t length() const { return end - begin; }
  ROWBENCH_ANYWHERE bool starts_row() const { return item == begin; }
  ROWBENCH_ANYWHERE bool ends_row() const { return item + 1 == end; }
};

struct DeviceRows {
  std::int64_t count, items, columns;
  const std::int64_t* offsets = nullptr;  ///< In the device's memory; null for regular rows.
  /// The chunk being worked on: its items, and the rows that end in it.
  std::int64_t first_item = 0, last_item = items, first_row = 0, last_row = count;
  bool is_mirrored = false;  ///< Rows and items are numbered from the batch's end, but the offsets are not.

  DeviceRows mirrored() const {
    return {count,
            items,
            columns,
            offsets,
            items - last_item,
            items - first_item,
            count - last_row,
            count - first_row,
            !is_mirrored};
  }

  ROWBENCH_ANYWHERE std::int64_t begin(std::int64_t row) const {
    if (offsets == nullptr) return row * columns;
    return is_mirrored ? items - offsets[count - row] : offsets[row];
  }

  ROWBENCH_ANYWHERE Place place_of(std::int64_t item) const {
    const std::int64_t row = offsets == nullptr
                                 ? item / columns
                                 : bisect(0, count, [&](std::int64_t r) { return begin(r + 1) <= item; });
    return {item, row, begin(row), begin(row + 1)};
  }

  /// Of the next item, which must exist. It searches past empty rows, since there may be millions together.
  ROWBENCH_ANYWHERE Place after(const Place& place) const {
    if (!place.ends_row()) return {place.item + 1, place.row, place.begin, place.end};
    const std::int64_t next_end = begin(place.row + 2);
    return next_end > place.end ? Place{place.end, place.row + 1, place.end, next_end} : place_of(place.end);
  }
};

/// Receives, for each item, the fold of its row up to and including it.
struct Target {
  enum class Keeps {
    inclusive,  ///< All of them.
    exclusive,  ///< Each in the next item's place, after a zero. Not for chunks.
    totals,     ///< The last of each row. Empty rows are left as they are.
  };

  View view;
  Keeps keeps = Keeps::inclusive;

  template <class Number>
  ROWBENCH_ANYWHERE void put(const Place& place, Number value) const {
    if (keeps == Keeps::inclusive) {
      value.store(view, place.item);
    } else if (keeps == Keeps::exclusive) {
      if (place.starts_row()) Number{}.store(view, place.item);
      if (!place.ends_row()) value.store(view, place.item + 1);
    } else if (place.ends_row()) {
      value.store(view, place.row);
    }
  }
};

}  // namespace rowbench::suite::oracle
