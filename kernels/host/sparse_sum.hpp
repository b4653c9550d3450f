// The sum of two CSR matrices, in one pass. Threads merge chunks of equal work, which may end within a row,
// and take turns to learn where their results go.
#pragma once

#include <host/parallel.hpp>

#include <atomic>
#include <bit>
#include <memory>
#include <thread>
#include <utility>

#include <rowbench/detail/core/basics.hpp>
#include <rowbench/sparse_types.hpp>

namespace rowbench::host {

enum class ColumnOrder { increasing, repeating, unsorted };

/// Counts the steps that fail to rise, and takes off those that go from one row to the next.
template <class Index>
ColumnOrder order_of(const Rows& rows, const Index* columns) {
  std::atomic<std::int64_t> flat = 0, falling = 0;
  for_each_range(
      rows.items() - 1,
      [&](std::int64_t first, std::int64_t last) {
        Index own_flat = 0, own_falling = 0;
#pragma omp simd reduction(+ : own_flat, own_falling)
        for (std::int64_t i = first; i < last; ++i) {
          own_flat += columns[i + 1] == columns[i];
          own_falling += columns[i + 1] < columns[i];
        }
        auto row = detail::partition_point(std::int64_t{0}, rows.count(),
                                           [&](std::int64_t each) { return rows.begin(each) <= first; });
        for (std::int64_t begin = 0; row < rows.count() && (begin = rows.begin(row)) <= last; ++row) {
          if (begin == rows.begin(row + 1)) continue;
          own_flat -= columns[begin] == columns[begin - 1];
          own_falling -= columns[begin] < columns[begin - 1];
        }
        flat += own_flat;
        falling += own_falling;
      },
      1 << 16);
  return falling > 0 ? ColumnOrder::unsorted : flat > 0 ? ColumnOrder::repeating : ColumnOrder::increasing;
}

template <class Index, class T>
class SparseSum {
 public:
  using Operand = SparseRows<Index, T>;
  struct Entries {
    Index* columns;
    T* values;
  };

  SparseSum(const Operand& a, const Operand& b) : a_(a), b_(b) {}

  /// It writes nothing for operands that are `unsorted`.
  SparseStatus write(Index* offsets, Entries out) {
    const ColumnOrder order = std::max(order_of(a_.rows, a_.columns), order_of(b_.rows, b_.columns));
    if (order == ColumnOrder::unsorted) return {.unsorted = true};
    repeats_ = order == ColumnOrder::repeating;
    offsets[0] = 0;
    std::atomic<std::int64_t> turn = 0;
    std::int64_t count = 0;
    for_each_range(
        cost_before(a_.rows.count()),
        [&](std::int64_t first, std::int64_t last) {
          const Cut from = cut_at(first), to = cut_at(last);
          const bool knows_place = turn == first;
          const std::int64_t room = knows_place ? 0 : to.i - from.i + to.j - from.j;
          const auto columns =
              std::make_unique_for_overwrite<Index[]>(room);              // NOLINT(modernize-avoid-c-arrays)
          const auto values = std::make_unique_for_overwrite<T[]>(room);  // NOLINT(modernize-avoid-c-arrays)
          const std::int64_t own = merge(from, to, offsets,
                                         knows_place ? Entries{out.columns + count, out.values + count}
                                                     : Entries{columns.get(), values.get()});
          while (turn != first) std::this_thread::yield();
          const std::int64_t base = std::exchange(count, count + own);
          turn = last;
          for (std::int64_t row = from.row; row < to.row; ++row) offsets[row + 1] += static_cast<Index>(base);
          if (knows_place) return;
          std::copy_n(columns.get(), own, out.columns + base);
          std::copy_n(values.get(), own, out.values + base);
        },
        1 << 14);
    return {.count = count};
  }

 private:
  /// Before entry i of the first operand and entry j of the second, which are in this row or begin the next.
  struct Cut {
    std::int64_t row, i, j;
  };

  std::int64_t cost_before(std::int64_t row) const { return a_.rows.begin(row) + b_.rows.begin(row) + row; }

  /// Within a row it cuts at a column of the longer operand, so that equal columns stay together.
  Cut cut_at(std::int64_t cost) const {
    const std::int64_t rows = a_.rows.count(),
                       row = detail::partition_point(std::int64_t{0}, rows, [&](std::int64_t each) {
                         return cost_before(each + 1) <= cost;
                       });
    if (rows == 0) return {};
    const std::int64_t i = a_.rows.begin(row), j = b_.rows.begin(row), into = cost - cost_before(row);
    if (into == 0) return {row, i, j};
    const std::int64_t in_a = a_.rows.begin(row + 1) - i, in_b = b_.rows.begin(row + 1) - j;
    const double share = static_cast<double>(into) / static_cast<double>(in_a + in_b + 1);
    const Index pivot =
        (in_a > in_b
             ? a_.columns + i
             : b_.columns + j)[static_cast<std::int64_t>(share * static_cast<double>(std::max(in_a, in_b)))];
    return {row, std::lower_bound(a_.columns + i, a_.columns + i + in_a, pivot) - a_.columns,
            std::lower_bound(b_.columns + j, b_.columns + j + in_b, pivot) - b_.columns};
  }

  /// Returns the number of entries, from the first of which the offsets count.
  std::int64_t merge(Cut from, Cut to, Index* offsets, Entries out) const {
    std::int64_t count = 0;
    while (true) {
      const Cut end = from.row == to.row
                          ? to
                          : Cut{from.row + 1, a_.rows.begin(from.row + 1), b_.rows.begin(from.row + 1)};
      count += repeats_ ? merge_runs(from, end, {out.columns + count, out.values + count})
                        : merge_increasing(from, end, {out.columns + count, out.values + count});
      if (from.row == to.row) return count;
      offsets[end.row] = static_cast<Index>(count);
      from = end;
    }
  }

  /// Which operand comes next is a coin's toss, so nothing branches on it.
  std::int64_t merge_increasing(Cut from, Cut to, Entries out) const {
    using Bits = std::conditional_t<sizeof(T) == 8, std::int64_t,
                                    std::conditional_t<sizeof(T) == 4, std::int32_t, std::int16_t>>;
    const auto or_zero = [](T value, bool is_taken) {
      return std::bit_cast<T>(static_cast<Bits>(std::bit_cast<Bits>(value) & -Bits{is_taken}));
    };
    const Operand a = a_, b = b_;
    std::int64_t i = from.i, j = from.j, count = 0;
    for (; i < to.i && j < to.j; ++count) {
      const Index left = a.columns[i], right = b.columns[j];
      const bool takes_a = left <= right, takes_b = right <= left;
      out.columns[count] = std::min(left, right);
      out.values[count] = static_cast<T>(or_zero(a.values[i], takes_a) + or_zero(b.values[j], takes_b));
      i += takes_a;
      j += takes_b;
    }
    const bool is_a_left = i < to.i;
    const Index* columns = is_a_left ? a.columns + i : b.columns + j;
    const T* values = is_a_left ? a.values + i : b.values + j;
    const std::int64_t rest = to.i - i + to.j - j;
    for (std::int64_t k = 0; k < rest; ++k) {
      out.columns[count + k] = columns[k];
      out.values[count + k] = values[k];
    }
    return count + rest;
  }

  std::int64_t merge_runs(Cut from, Cut to, Entries out) const {
    std::int64_t i = from.i, j = from.j, count = 0;
    for (; i < to.i || j < to.j; ++count) {
      const Index column =
          j == to.j || (i < to.i && a_.columns[i] < b_.columns[j]) ? a_.columns[i] : b_.columns[j];
      std::conditional_t<std::integral<T>, std::int64_t, double> sum = 0;
      while (i < to.i && a_.columns[i] == column) sum += a_.values[i++];
      while (j < to.j && b_.columns[j] == column) sum += b_.values[j++];
      out.columns[count] = column;
      out.values[count] = static_cast<T>(sum);
    }
    return count;
  }

  Operand a_, b_;
  bool repeats_ = false;
};

}  // namespace rowbench::host
