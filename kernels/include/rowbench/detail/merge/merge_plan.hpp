// Cutting the merge of two sparse operands into tiles. Entries merge by (row, column), the left operand's
// first.
#pragma once

#include <rowbench/detail/schedule/row_cut.hpp>
#include <rowbench/detail/schedule/tile_link.hpp>
#include <rowbench/rows.hpp>

namespace rowbench::detail {

/// A merge-path coordinate: a position in each operand.
template <class Position>
struct Fingers {
  Position a;
  Position b;

  ROWBENCH_HOST_DEVICE Position sum() const { return a + b; }
};

/// Where the fingers stand in the row from `begin` to `end` when their sum is `diagonal`: the merge path.
template <class Position, class Index, class Search>
ROWBENCH_HOST_DEVICE Fingers<Position> split_row(const Index* a, const Index* b, Fingers<Position> begin,
                                                 Fingers<Position> end, Position diagonal, Search search) {
  const Position i = search(greater(begin.a, diagonal - end.b), lesser(end.a, diagonal - begin.b),
                            [=](Position at) { return a[at] <= b[diagonal - 1 - at]; });
  return {i, diagonal - i};
}

struct MergeCut {
  Fingers<std::int64_t> at;
  std::int64_t row;
  std::int64_t b_end;  ///< Where that row ends in the right operand.
};

/// A tile reads a window of each operand: its own entries, the one before them, and of the right operand also
/// the one after, if their row goes on. So it sees a pair of equal columns even when a cut falls between
/// them.
struct MergeTile {
  TileLink link;
  Fingers<std::int64_t> window_begin;
  Fingers<int> window_size;
  int skipped;  ///< How many entries of the windows come before the tile's own.
  int count;
  std::int64_t first_row;
  int ended_rows;
  /// Where the cuts put its own entries in the left window. Unsorted columns can put the end anywhere.
  struct {
    int begin, end;
  } own_in_a;
};

template <class Index>
struct MergePlan {
  using Cut = MergeCut;

  Rows a_rows, b_rows;
  const Index* a_columns;
  const Index* b_columns;
  int capacity;

  ROWBENCH_HOST_DEVICE std::int64_t rows() const { return a_rows.count(); }
  ROWBENCH_HOST_DEVICE std::int64_t items() const { return a_rows.items() + b_rows.items(); }
  /// Even no rows have a tile, to write the status.
  ROWBENCH_HOST_DEVICE std::int64_t tiles() const { return greater<std::int64_t>(sequence().tiles(), 1); }
  std::int64_t leaves() const { return tiles(); }
  ROWBENCH_HOST_DEVICE static int tiles_per_block() { return 1; }
  ROWBENCH_HOST_DEVICE bool carries() const { return sequence().length() > capacity; }
  ROWBENCH_HOST_DEVICE bool has_cuts() const { return carries(); }

  /// Tiles that all run at once take as long as the SM with the most of them, so this makes them a multiple
  /// of the SMs. Returns a bound on their number, which no smaller input exceeds.
  std::int64_t even_out(int sms, int blocks_per_sm) {
    if (tiles() <= sms || tiles() > sms * blocks_per_sm) return tiles();
    const std::int64_t even = round_up<std::int64_t>(tiles(), sms);
    capacity = static_cast<int>(ceil_div(sequence().length(), even));
    return even;
  }

  ROWBENCH_HOST_DEVICE Fingers<std::int64_t> begin(std::int64_t row) const {
    return {a_rows.begin(row), b_rows.begin(row)};
  }

  template <class Search>
  ROWBENCH_HOST_DEVICE MergeCut cut(int index, Search search) const {
    const RowCut merged = sequence().cut(
        index, [this](std::int64_t row) { return begin(row).sum(); }, search);
    if (merged.row == rows()) return last_cut();
    const CoarseFirst<Search> staged{search, capacity};
    const Fingers<std::int64_t> end = begin(merged.row + 1);
    return {split_row(a_columns, b_columns, begin(merged.row), end, merged.item, staged), merged.row, end.b};
  }

  ROWBENCH_HOST_DEVICE MergeTile tile(int index, const MergeCut* around) const {
    const MergeCut from = has_cuts() ? around[0] : MergeCut{begin(0), 0, 0},
                   to = has_cuts() ? around[1] : last_cut();
    const auto count = static_cast<int>(to.at.sum() - from.at.sum());
    // Unsorted columns can put cuts out of order. The clamp keeps such a tile inside its buffers.
    const auto of_a = static_cast<int>(clamped<std::int64_t>(to.at.a - from.at.a, 0, count)),
               of_b = count - of_a;
    const Fingers<int> before{from.at.a > 0, from.at.b > 0};
    const int after = from.at.b + of_b < to.b_end;
    const bool is_last = std::int64_t{index + 1} * capacity >= sequence().length();
    return {{index, 0, is_last ? index + 1 : 0},
            {from.at.a - before.a, from.at.b - before.b},
            {before.a + of_a, before.b + of_b + after},
            before.sum(),
            count,
            from.row,
            static_cast<int>(to.row - from.row),
            {before.a, of_a == to.at.a - from.at.a ? before.a + of_a : -1}};
  }

  /// Where the tile's `row`th row begins in its windows.
  ROWBENCH_HOST_DEVICE Fingers<int> begin_in_windows(const MergeTile& of, int row) const {
    const Fingers<std::int64_t> at = begin(lesser(of.first_row + row, rows()));
    return {static_cast<int>(clamped<std::int64_t>(at.a - of.window_begin.a, 0, of.window_size.a)),
            static_cast<int>(clamped<std::int64_t>(at.b - of.window_begin.b, 0, of.window_size.b))};
  }

 private:
  ROWBENCH_HOST_DEVICE RowSequence sequence() const { return {rows(), items(), 1, capacity}; }
  ROWBENCH_HOST_DEVICE MergeCut last_cut() const {
    const Fingers<std::int64_t> end = begin(rows());
    return {end, rows(), end.b};
  }
};

}  // namespace rowbench::detail
