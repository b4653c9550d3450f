// A thread's place in a tile of columns. The threads form groups, one below another, each with a thread for
// every column; a thread walks a slice of consecutive lines.
#pragma once

#include <rowbench/detail/columns/column_plan.hpp>
#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/core/values.cuh>

namespace rowbench::detail {

struct ColumnLane {
  int across;  ///< The threads in a group.
  int groups;
  int group;
  int column;
  bool exists;

  __device__ ColumnLane(int plan_width, int threads, int width)
      : across(lesser(plan_width, threads)),
        groups(threads / static_cast<unsigned>(across)),
        group(threadIdx.x / across),
        column(threadIdx.x % across),
        exists(group < groups && column < width) {}

  /// Moves on to the thread's next column, in a strip that is wider than the block.
  __device__ bool advance(int width) {
    column += across;
    exists = exists && column < width;
    return column - static_cast<int>(threadIdx.x % across) < width;
  }
};

/// An inclusive scan down each column of one value from each of the first `groups`. It is a block barrier.
template <class T>
class GroupScan {
 public:
  /// A value is joined to those of the `reach` groups above it. `cells` has a place for each thread.
  template <class Op>
  __device__ GroupScan(void* cells, const ColumnLane& lane, int groups, T value, int reach, Op op)
      : own_(static_cast<Words<T>*>(cells) + threadIdx.x), lane_(lane), groups_(groups) {
#pragma unroll 1
    for (int distance = 1;; distance *= 2) {
      __syncthreads();
      *own_ = Words<T>::of(value);
      __syncthreads();
      if (distance >= groups) return;
      if (distance <= reach) value = op(own_[-distance * lane.across].value(), value);
    }
  }

  /// These two are for a lane that exists, and hold until the cells are used again.
  __device__ T above() const { return own_[-lane_.across].value(); }
  __device__ T last() const { return own_[(groups_ - 1 - lane_.group) * lane_.across].value(); }

 private:
  Words<T>* own_;
  const ColumnLane& lane_;
  int groups_;
};

/// Up to `Length` lines of one column, in the order of the walk.
template <int Length>
struct ColumnSlice {
  int start;  ///< In the tile.
  int count;
  int behind;  ///< How many lines of its first row lie before it in the tile.
  int origin;  ///< In the image.
  int step;

  __device__ ColumnSlice(const ColumnLane& lane, const ColumnTile& tile, int pitch, bool backward)
      : start(lane.group * Length),
        count(lane.exists ? clamped(tile.lines - start, 0, Length) : 0),
        behind(static_cast<unsigned>(start) % tile.period),
        origin((backward ? tile.lines - 1 - start : start) * pitch + lane.column),
        step(backward ? -pitch : pitch) {}

  /// The line of the tile at which the slice's last row begins, or 0 if that is before the tile.
  __device__ int last_head(const ColumnTile& tile) const {
    const unsigned last = start + count - 1;
    return last - last % tile.period;
  }

  /// How many groups above have lines of that row.
  __device__ int reach(const ColumnLane& lane, const ColumnTile& tile) const {
    return count == 0 ? 0 : lane.group - last_head(tile) / Length;
  }

  __device__ int place(int line) const { return origin + line * step; }

  /// Calls `visit(first, end, ends_row)` for the slice's lines of each row.
  template <class Visit>
  __device__ void for_each_row(const ColumnTile& tile, Visit visit) const {
#pragma unroll 1
    for (int first = 0, end = tile.period - behind; first < count; first = end, end += tile.period)
      visit(first, lesser(end, count), end <= count);
  }

  /// Calls `visit(line, value)` for each line from `line` to `end`.
  template <class Image, class Visit>
  __device__ void for_each(const Image& image, int line, int end, Visit visit) const {
    detail::for_each_in_order(
        line, end, [&](int at) { return image.get(place(at)); }, visit);
  }

  /// The total of `term(value, line)` for some lines, of which there must be one.
  template <class Image, class Term, class Op>
  __device__ auto fold(const Image& image, int first, int end, Term term, Op op) const {
    auto total = term(image.get(place(first)), first);
    for_each(image, first + 1, end,
             [&](int line, const auto& value) { total = op(total, term(value, line)); });
    return total;
  }
};

}  // namespace rowbench::detail
