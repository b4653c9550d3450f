#pragma once

#include <algorithm>
#include <numeric>

#include "reference/arithmetic.hpp"
#include "reference/host/parallel.hpp"

namespace rowbench::host {

/// std::transform_reduce joins neighbours first, and no processor predicts which of two is the larger. So the
/// extremes of floats, which branch, are taken in order.
template <class T, class Op>
reference::Wide<T> total_of(const T* first, const T* last, Op op) {
  using namespace reference;
  if constexpr (!std::integral<T> && (std::same_as<Op, Min> || std::same_as<Op, Max>)) {
    return std::accumulate(first, last, Op::template identity<T>(),
                           [op](Wide<T> so_far, T x) { return op(so_far, widen(x)); });
  } else {
    return std::transform_reduce(first, last, Op::template identity<T>(), op, widen);
  }
}

template <class T, class Op>
void reduce(const T* in, T* out, Rows rows, Op op) {
  for_each_row(rows, [=](std::int64_t row, std::int64_t begin, std::int64_t end) {
    out[row] = static_cast<T>(total_of(in + begin, in + end, op));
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
    Wide<T> result = total_of(in + begin, in + end, Max{});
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
