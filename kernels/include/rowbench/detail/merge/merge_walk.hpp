// One thread's share of a merge. It looks only at columns, and records its steps in bit masks.
#pragma once

#include <rowbench/detail/core/bits.hpp>
#include <rowbench/detail/merge/merge_plan.hpp>

namespace rowbench::detail {

/// Where a row begins in a tile's windows.
struct alignas(4) RowStart {
  std::uint16_t a, b;

  ROWBENCH_HOST_DEVICE static RowStart at(Fingers<int> begin) {
    return {static_cast<std::uint16_t>(begin.a), static_cast<std::uint16_t>(begin.b)};
  }
  ROWBENCH_HOST_DEVICE Fingers<int> fingers() const { return {a, b}; }
};

/// A tile's columns, and its `ended_rows + 2` row starts.
template <class Index>
struct MergeWindows {
  const Index* a;
  const Index* b;
  const RowStart* rows;
};

/// A step of the merge takes an entry from one operand, or goes on to the next row. This is the step of a
/// tile at which it leaves the `row`th row.
ROWBENCH_HOST_DEVICE inline int step_leaving(int row, const RowStart* rows, const MergeTile& tile) {
  return rows[row + 1].fingers().sum() - tile.skipped + row;
}

/// Bit j of each mask stands for the slice's jth step. The masks of operands also have the step after the
/// slice.
struct MergeSlice {
  Fingers<int> start{};
  unsigned from_a = 0;
  unsigned from_b = 0;
  unsigned entries = 0;  ///< The steps that take one of the tile's entries.
  unsigned heads = 0;    ///< Those that take the first of its column in its row.
  unsigned joined = 0;   ///< Those whose column the next step takes too.

  /// Calls `visit(j, entry)` for each of `Steps` steps, with the address of what it takes, if anything.
  template <int Steps, class T, class Visit>
  ROWBENCH_HOST_DEVICE void replay(const T* a, const T* b, Visit visit) const {
    a += start.a;
    b += start.b;
    ROWBENCH_UNROLL
    for (int j = 0; j < Steps; ++j) {
      visit(j, has_bit(from_a, j) ? a : b);
      if (has_bit(from_a, j)) ++a;
      if (has_bit(from_b, j)) ++b;
    }
  }
};

/// Takes `Length` steps from step `first` of the tile on, and calls `note(j, column)` for each. It never
/// branches, and so walks on past the tile's end: the windows and the row starts must be followed by
/// `Length + 1` more elements that may be read.
template <int Length, class Index, class Note>
ROWBENCH_HOST_DEVICE MergeSlice walk_merge(MergeWindows<Index> windows, const MergeTile& tile, int first,
                                           Note note) {
  const int steps = tile.count + tile.ended_rows, from = lesser(first, steps);
  const int row =
      partition_point(0, tile.ended_rows, [&](int r) { return step_leaving(r, windows.rows, tile) < from; });
  const RowStart* next_row = windows.rows + row + 1;
  const Fingers<int> row_begin = next_row[-1].fingers();
  Fingers<int> row_end = next_row->fingers(), at = split_row(windows.a, windows.b, row_begin, row_end,
                                                             tile.skipped + from - row, Bisection{});
  MergeSlice slice{at};

  const bool follows_a = at.a > row_begin.a, follows_b = at.b > row_begin.b;
  Index previous = follows_a ? windows.a[at.a - 1] : Index{};
  if (follows_b && (!follows_a || previous < windows.b[at.b - 1])) previous = windows.b[at.b - 1];

  unsigned same_column = 0;
  Index a = windows.a[at.a], b = windows.b[at.b];
  ROWBENCH_UNROLL
  for (int j = 0; j <= Length; ++j) {
    const bool has_b = at.b < row_end.b;
    const bool takes_a = (at.a < row_end.a) & (!has_b | (a <= b)), takes_b = has_b & !takes_a;
    const Index column = takes_a ? a : b;
    set_bit_if(column == previous, same_column, j);
    set_bit_if(takes_a, slice.from_a, j);
    set_bit_if(takes_b, slice.from_b, j);
    if (j < Length) note(j, previous = column);
    if (takes_a) a = windows.a[++at.a];
    if (takes_b) b = windows.b[++at.b];
    if (!takes_a & !takes_b) row_end = (++next_row)->fingers();
  }

  const unsigned taken = slice.from_a | slice.from_b;
  const unsigned repeats = same_column & taken & (taken << 1 | (follows_a || follows_b ? 1 : 0));
  slice.entries = taken & low_bits(lesser(Length, steps - from));
  slice.heads = slice.entries & ~repeats;
  slice.joined = slice.entries & repeats >> 1;
  return slice;
}

}  // namespace rowbench::detail
