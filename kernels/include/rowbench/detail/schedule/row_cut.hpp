// Cutting ragged rows into tiles of equal work.
//
// Lay out each row's items followed by a marker for the row itself, and cut that sequence into equal lengths.
// A tile then has a bounded number of rows as well as of items, however many rows are empty.
#pragma once

#include <rowbench/detail/core/search.hpp>

namespace rowbench::detail {

struct RowCut {
  std::int64_t item;  ///< The first item after the cut.
  std::int64_t row;   ///< The first row that does not end before the cut.
  int open_since;     ///< The tile that holds that row's first item, or the one after the cut if none before
                      ///< does.
};

struct RowSequence {
  std::int64_t rows;
  std::int64_t items;  ///< At least as many as the rows have. Tiles past their end are empty.
  int marker_length;   ///< In items. A tile may exceed its capacity by up to two markers.
  int capacity;
  int grain = 1;  ///< A cut in a row moves back to a multiple of this.
  /// One that would come before so many of its items moves to its start. A tile may also exceed its capacity
  /// by one less than this, which is at least the grain.
  int uncut = grain;

  ROWBENCH_HOST_DEVICE std::int64_t length() const { return items + rows * marker_length; }
  ROWBENCH_HOST_DEVICE std::int64_t tiles() const { return ceil_div<std::int64_t>(length(), capacity); }

  /// The cut before `tile`, of at least one row. `begin(row)` gives the offsets.
  template <class Begin, class Search>
  ROWBENCH_HOST_DEVICE RowCut cut(int tile, Begin begin, Search search) const {
    const std::int64_t position = std::int64_t{tile} * capacity;
    const std::int64_t origin = begin(0);
    if (position == 0) return {origin, 0, 0};
    const std::int64_t row = search(std::int64_t{0}, rows - 1, [&](std::int64_t r) {
      return begin(r + 1) - origin + r * marker_length < position;
    });
    const std::int64_t markers = row * marker_length, item = origin + position - markers;
    const std::int64_t first = begin(row), end = begin(row + 1);
    // A row stays with its last item, without its marker.
    if (item > first && item >= end) return {end, row + 1, tile};
    if (item - first < uncut) return {first, row, tile};
    const auto open_since = static_cast<int>((first - origin + markers + uncut - 1) / capacity);
    return {first + ((item - first) & -grain), row, open_since};
  }
};

}  // namespace rowbench::detail
