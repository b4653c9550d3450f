#pragma once

#include "reference/scan.hpp"

namespace rowbench::reference {

/// Where a tuple scan writes: two arrays (stride 1), or the two fields of one array of pairs (stride 2).
template <class T>
struct PairOutput {
  T* first;
  T* second;
  std::int64_t stride;

  void write(std::int64_t i, Pair<Wide<T>> value) const {
    first[i * stride] = static_cast<T>(value.first);
    second[i * stride] = static_cast<T>(value.second);
  }
};

/// An exclusive scan starts each row at (0, 0).
template <Scan Kind, class T, class Op>
void tuple_scan(const T* first, const T* second, PairOutput<T> out, Rows rows, Op op) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Pair<Wide<T>> total{0, 0};
    for (std::int64_t begin = rows.begin(row), end = rows.end(row), i = begin; i < end; ++i) {
      const Pair<Wide<T>> item{widen(first[i]), widen(second[i])};
      const Pair<Wide<T>> before = total;
      total = i == begin ? item : op(total, item);
      out.write(i, Kind == Scan::inclusive ? total : before);
    }
  }
}

/// Inclusive, from each row's end. The operator's first operand comes from the items nearer that end.
template <class T, class Op>
void reverse_tuple_scan(const T* first, const T* second, PairOutput<T> out, Rows rows, Op op) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Pair<Wide<T>> total{0, 0};
    for (std::int64_t begin = rows.begin(row), last = rows.end(row) - 1, i = last; i >= begin; --i) {
      const Pair<Wide<T>> item{widen(first[i]), widen(second[i])};
      total = i == last ? item : op(total, item);
      out.write(i, total);
    }
  }
}

}  // namespace rowbench::reference
