#pragma once

#include <algorithm>
#include <numeric>

#include "reference/arithmetic.hpp"
#include "reference/host/parallel.hpp"

namespace rowbench::host {

template <class T, class Op>
void reduce(const T* in, T* out, Rows rows, Op op) {
  for_each_row(rows, [=](std::int64_t row, std::int64_t begin, std::int64_t end) {
    out[row] = static_cast<T>(
        std::transform_reduce(in + begin, in + end, Op::template identity<T>(), op, reference::widen));
  });
}

template <class T>
void dot(const T* a, const T* b, T* out, Rows rows) {
  using namespace reference;
  for_each_row(rows, [=](std::int64_t row, std::int64_t begin, std::int64_t end) {
    out[row] = static_cast<T>(std::transform_reduce(a + begin, a + end, b + begin, Wide<T>{0}, add,
                                                    [](T x, T y) { return multiply(widen(x), widen(y)); }));
  });
}

template <class T>
void argmax(const T* in, std::int64_t* out, Rows rows) {
  for_each_row(rows, [=](std::int64_t row, std::int64_t begin, std::int64_t end) {
    out[row] =
        begin == end ? -1 : std::max_element(in + begin, in + end, reference::ranks_below) - in - begin;
  });
}

template <class T>
void logsumexp(const T* in, T* out, Rows rows) {
  using namespace reference;
  for_each_row(rows, [=](std::int64_t row, std::int64_t begin, std::int64_t end) {
    Wide<T> result = std::transform_reduce(in + begin, in + end, Max::identity<T>(), Max{}, widen);
    if (std::isfinite(result)) {
      result += std::log(std::transform_reduce(in + begin, in + end, Wide<T>{0}, add,
                                               [result](T x) { return std::exp(widen(x) - result); }));
    }
    out[row] = static_cast<T>(result);
  });
}

template <class T>
void mean_variance(const T* in, T* means, T* variances, Rows rows) {
  using namespace reference;
  for_each_row(rows, [=](std::int64_t row, std::int64_t begin, std::int64_t end) {
    const auto mean_of = [&](auto term) {
      return std::transform_reduce(in + begin, in + end, Wide<T>{0}, add, term) /
             static_cast<Wide<T>>(end - begin);
    };
    const Wide<T> mean = mean_of(widen);
    means[row] = static_cast<T>(mean);
    variances[row] = static_cast<T>(mean_of([mean](T x) { return (widen(x) - mean) * (widen(x) - mean); }));
  });
}

}  // namespace rowbench::host
