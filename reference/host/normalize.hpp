#pragma once

#include <vector>

#include "reference/host/transform_reduce.hpp"

namespace rowbench::host {

/// Each exponential is taken once.
template <bool Logarithms, class T>
void softmax(const T* in, T* out, Rows rows) {
  using namespace reference;
  for_each_part(rows, [=](Rows part) {
    std::vector<Wide<T>> powers;
    for (std::int64_t row = part.first; row < part.last; ++row) {
      const T *first = in + part.begin(row), *last = in + part.end(row);
      const Wide<T> largest = total_of(first, last, Max{});
      powers.resize(last - first);
      std::transform(first, last, powers.begin(), [=](T x) { return std::exp(widen(x) - largest); });
      const Wide<T> sum = std::reduce(powers.begin(), powers.end()),
                    scale = Logarithms ? std::log(sum) : 1 / sum;
      std::transform(first, last, powers.begin(), out + part.begin(row), [=](T x, Wide<T> power) {
        return static_cast<T>(Logarithms ? widen(x) - largest - scale : power * scale);
      });
    }
  });
}

}  // namespace rowbench::host
