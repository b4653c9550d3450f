#pragma once

#include "reference/arithmetic.hpp"
#include "reference/rows.hpp"

namespace rowbench::reference {

/// h[i] = a[i] h[i - 1] + b[i]. A row's first h is its b.
template <class T>
void recurrence(const T* a, const T* b, T* h, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> state = 0;
    for (std::int64_t begin = rows.begin(row), end = rows.end(row), i = begin; i < end; ++i) {
      state = i == begin ? widen(b[i]) : add(multiply(widen(a[i]), state), widen(b[i]));
      h[i] = static_cast<T>(state);
    }
  }
}

template <class T>
void recurrence_backward(const T* a, const T* h, const T* of_h, T* of_a, T* of_b, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> passed_back = 0;
    for (std::int64_t begin = rows.begin(row), i = rows.end(row) - 1; i >= begin; --i) {
      const Wide<T> of_state = add(widen(of_h[i]), passed_back);
      of_a[i] = static_cast<T>(i == begin ? 0 : multiply(of_state, widen(h[i - 1])));
      of_b[i] = static_cast<T>(of_state);
      passed_back = multiply(widen(a[i]), of_state);
    }
  }
}

}  // namespace rowbench::reference
