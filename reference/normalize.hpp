#pragma once

#include "reference/arithmetic.hpp"
#include "reference/rows.hpp"

namespace rowbench::reference {

template <bool Logarithms, class T>
void softmax(const T* in, T* out, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    const std::int64_t begin = rows.begin(row), end = rows.end(row);
    Wide<T> largest = Max::identity<T>(), sum = 0;
    for (std::int64_t i = begin; i < end; ++i) largest = Max{}(largest, widen(in[i]));
    for (std::int64_t i = begin; i < end; ++i) sum += std::exp(widen(in[i]) - largest);
    for (std::int64_t i = begin; i < end; ++i) {
      const Wide<T> gap = widen(in[i]) - largest;
      out[i] = static_cast<T>(Logarithms ? gap - std::log(sum) : std::exp(gap) / sum);
    }
  }
}

inline constexpr double rms_epsilon = 1e-6;

template <class T>
void rms_norm(const T* in, T* out, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    const std::int64_t begin = rows.begin(row), end = rows.end(row);
    Wide<T> squares = 0;
    for (std::int64_t i = begin; i < end; ++i) squares += widen(in[i]) * widen(in[i]);
    const Wide<T> root = std::sqrt(squares / static_cast<Wide<T>>(end - begin) + rms_epsilon);
    for (std::int64_t i = begin; i < end; ++i) out[i] = static_cast<T>(widen(in[i]) / root);
  }
}

template <class T>
void softmax_backward(const T* y, const T* of_y, T* out, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    const std::int64_t begin = rows.begin(row), end = rows.end(row);
    Wide<T> dot = 0;
    for (std::int64_t i = begin; i < end; ++i) dot += widen(y[i]) * widen(of_y[i]);
    for (std::int64_t i = begin; i < end; ++i) out[i] = static_cast<T>(widen(y[i]) * (widen(of_y[i]) - dot));
  }
}

}  // namespace rowbench::reference
