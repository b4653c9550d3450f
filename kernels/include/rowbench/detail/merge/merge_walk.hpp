// One thread's share of a merge. It looks only at columns, and records its steps in bit masks.
#pragma once

#include <rowbench/detail/core/bits.hpp>
#include <rowbench/detail/merge/merge_plan.hpp>
#include <rowbench/sparse_types.hpp>

namespace rowbench::detail {

/// Where a row begins in a tile's windows, in 16 bits for each.
struct RowStart {
  std::uint32_t both;

  ROWBENCH_HOST_DEVICE static RowStart at(Fingers<int> begin) {
    return {static_cast<std::uint32_t>(begin.a | begin.b << 16)};
  }
  ROWBENCH_HOST_DEVICE Fingers<int> fingers() const {
    return {static_cast<int>(both & 0xffff), static_cast<int>(both >> 16)};
  }

  /// From the start of the left window, for entries of `step` bytes and a right window that lies `apart`.
  ROWBENCH_HOST_DEVICE Fingers<int> in_bytes(int step, int apart) const {
#ifdef __CUDA_ARCH__
    const auto scaled = [&](unsigned factors, unsigned origin) -> int {
      return __dp2a_lo(both, factors, origin);
    };
    return {scaled(step, 0), scaled(step << 8, apart)};
#else
    return {fingers().a * step, fingers().b * step + apart};
#endif
  }
};

/// A tile's columns, and its `ended_rows + 2` row starts, all in one block of memory.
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
  unsigned entries = 0;   ///< The steps that take one of the tile's entries.
  unsigned heads = 0;     ///< Those that take the first of its column in its row.
  unsigned joined = 0;    ///< Those whose column the next step takes too.
  bool unsorted = false;  ///< Whether an entry follows another against their order.

  ROWBENCH_HOST_DEVICE int end_in_a() const { return start.a + count_bits(from_a & entries); }

  /// Calls `visit(j, entry)` for each of `Steps` steps, with the address of what it takes, if anything.
  /// Both windows lie in one array.
  template <int Steps, class T, class Visit>
  ROWBENCH_HOST_DEVICE void replay(const T* a, const T* b, Visit visit) const {
    constexpr int step = sizeof(T);
    Fingers<int> at{start.a * step, start.b * step + detail::bytes_between(a, b)};
    const unsigned takes_a = opaque(from_a), takes_b = opaque(from_b);
    ROWBENCH_UNROLL
    for (int j = 0; j < Steps; ++j) {
      visit(j, detail::bytes_past(a, has_bit(takes_a, j) ? at.a : at.b));
      add_if(takes_a & 1U << j, at.a, step);
      add_if(takes_b & 1U << j, at.b, step);
    }
  }
};

/// Takes `Length` steps from step `first` of the tile on, and calls `note(j, column)` for each. It never
/// branches, and so walks on past the tile's end: the windows and the row starts must be followed by
/// `Length + 1` more elements that may be read.
template <int Length, Columns Order, class Index, class Note>
ROWBENCH_HOST_DEVICE MergeSlice walk_merge(MergeWindows<Index> windows, const MergeTile& tile, int first,
                                           Note note) {
  const int steps = tile.count + tile.ended_rows, from = lesser(first, steps);
  const int row =
      partition_point(0, tile.ended_rows, [&](int r) { return step_leaving(r, windows.rows, tile) < from; });
  const Fingers<int> row_begin = windows.rows[row].fingers();
  Fingers<int> at = split_row(windows.a, windows.b, row_begin, windows.rows[row + 1].fingers(),
                              tile.skipped + from - row, Bisection{});
  MergeSlice slice{at};

  const bool follows_a = at.a > row_begin.a, follows_b = at.b > row_begin.b;
  Index previous = follows_a ? windows.a[at.a - 1] : Index{};
  const bool previous_is_b = follows_b && (!follows_a || previous <= windows.b[at.b - 1]);
  if (previous_is_b) previous = windows.b[at.b - 1];

  // From here on, positions are in bytes from the left window's start.
  constexpr int step = sizeof(Index), row_step = sizeof(RowStart);
  unsigned not_above = 0, below = 0;
  Index a = windows.a[at.a], b = windows.b[at.b];
  const int apart = detail::bytes_between(windows.a, windows.b);
  at = {at.a * step, at.b * step + apart};
  int next_row = detail::bytes_between(windows.a, windows.rows + row + 1);
  RowStart next_start = windows.rows[row + 1];
  ROWBENCH_UNROLL
  for (int j = 0; j <= Length; ++j) {
    const Fingers<int> row_end = next_start.in_bytes(step, apart);
    const bool has_b = at.b < row_end.b;
    const bool takes_a = (at.a < row_end.a) & (!has_b | (a <= b)), takes_b = has_b & !takes_a,
               leaves_row = !takes_a & !takes_b;
    const Index column = takes_a ? a : b;
    add_if(column <= previous, not_above, 1U << j);
    if constexpr (Order == Columns::repeating) add_if(column < previous, below, 1U << j);
    add_if(takes_a, slice.from_a, 1U << j);
    add_if(takes_b, slice.from_b, 1U << j);
    if (j < Length) note(j, previous = column);
    add_if(takes_a, at.a, step);
    add_if(takes_b, at.b, step);
    add_if(leaves_row, next_row, row_step);
    if (takes_a) a = *detail::bytes_past(windows.a, at.a);
    if (takes_b) b = *detail::bytes_past(windows.a, at.b);
    if (leaves_row) next_start = *reinterpret_cast<const RowStart*>(detail::bytes_past(windows.a, next_row));
  }

  const unsigned taken = slice.from_a | slice.from_b;
  const unsigned repeats = not_above & taken & (taken << 1 | (follows_a || follows_b ? 1 : 0));
  slice.entries = taken & low_bits(lesser(Length, steps - from));
  slice.heads = slice.entries & ~repeats;
  slice.joined = slice.entries & repeats >> 1;
  // Increasing columns repeat only as b's entry after a's. The merge takes those two only if they are equal.
  const unsigned pairs = slice.from_b & (slice.from_a << 1 | (previous_is_b ? 0 : 1));
  slice.unsorted = (slice.entries & repeats & (Order == Columns::repeating ? below : ~pairs)) != 0;
  return slice;
}

}  // namespace rowbench::detail
