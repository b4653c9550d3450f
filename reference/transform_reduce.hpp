#pragma once

#include "reference/arithmetic.hpp"
#include "reference/rows.hpp"

namespace rowbench::reference {

template <class T, class Op>
void reduce(const T* in, T* out, Rows rows, Op op) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> total = Op::template identity<T>();
    for (std::int64_t i = rows.begin(row), end = rows.end(row); i < end; ++i) total = op(total, widen(in[i]));
    out[row] = static_cast<T>(total);
  }
}

template <class T>
void dot(const T* a, const T* b, T* out, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> total = 0;
    for (std::int64_t i = rows.begin(row), end = rows.end(row); i < end; ++i) {
      total = add(total, multiply(widen(a[i]), widen(b[i])));
    }
    out[row] = static_cast<T>(total);
  }
}

/// The column of the first maximum; -1 for an empty row.
template <class T>
void argmax(const T* in, std::int64_t* out, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    const std::int64_t begin = rows.begin(row);
    std::int64_t best = -1;
    for (std::int64_t column = 0, length = rows.end(row) - begin; column < length; ++column) {
      if (best < 0 || ranks_below(in[begin + best], in[begin + column])) best = column;
    }
    out[row] = best;
  }
}

template <class T>
void logsumexp(const T* in, T* out, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    Wide<T> largest = Max::identity<T>();
    for (std::int64_t i = rows.begin(row); i < rows.end(row); ++i) largest = Max{}(largest, widen(in[i]));
    Wide<T> total = 0;
    for (std::int64_t i = rows.begin(row); i < rows.end(row); ++i) total += std::exp(widen(in[i]) - largest);
    out[row] = static_cast<T>(std::isfinite(largest) ? largest + std::log(total) : largest);
  }
}

/// The variance divides by the row's length. Both results of an empty row are NaN.
template <class T>
void mean_variance(const T* in, T* means, T* variances, Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    const std::int64_t begin = rows.begin(row), end = rows.end(row);
    const auto length = static_cast<Wide<T>>(end - begin);
    Wide<T> sum = 0, squares = 0;
    for (std::int64_t i = begin; i < end; ++i) sum += widen(in[i]);
    const Wide<T> mean = sum / length;
    for (std::int64_t i = begin; i < end; ++i) squares += (widen(in[i]) - mean) * (widen(in[i]) - mean);
    means[row] = static_cast<T>(mean);
    variances[row] = static_cast<T>(squares / length);
  }
}

}  // namespace rowbench::reference
