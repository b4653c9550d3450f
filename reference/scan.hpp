#pragma once

#include "reference/arithmetic.hpp"
#include "reference/rows.hpp"

namespace rowbench::reference {

enum class Scan { inclusive, exclusive };

template <Scan Kind, class T, class Op>
void scan(const T* in, T* out, Rows rows, Op op) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> total = Op::template identity<T>();
    for (std::int64_t i = rows.begin(row), end = rows.end(row); i < end; ++i) {
      const Wide<T> before = total;
      total = op(total, widen(in[i]));
      out[i] = static_cast<T>(Kind == Scan::inclusive ? total : before);
    }
  }
}

/// From each row's end.
template <Scan Kind, class T, class Op>
void reverse_scan(const T* in, T* out, Rows rows, Op op) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> total = Op::template identity<T>();
    for (std::int64_t begin = rows.begin(row), i = rows.end(row) - 1; i >= begin; --i) {
      const Wide<T> before = total;
      total = op(total, widen(in[i]));
      out[i] = static_cast<T>(Kind == Scan::inclusive ? total : before);
    }
  }
}

}  // namespace rowbench::reference
