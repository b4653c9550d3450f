// The canonical order. It is a format: results that were stored must be met bit for bit by every release.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "reference/arithmetic.hpp"

namespace rowbench::reference {

/// An inclusive scan of one row, in place. The row falls into at most 32 groups, whose size is a power of 32.
/// Each is scanned alone, and then every result in it follows the last result before the group.
template <class Value, class Op>
void canonical_scan(std::span<Value> row, Op op) {
  if (row.size() <= 1) return;
  std::size_t size = 1;
  while (32 * size < row.size()) size *= 32;
  for (std::size_t first = 0; first < row.size(); first += size) {
    const std::span<Value> group = row.subspan(first, std::min(size, row.size() - first));
    canonical_scan(group, op);
    if (first == 0) continue;
    for (Value& result : group) result = op(row[first - 1], result);
  }
}

/// That scan of the steps (a, b) of h = a h + b. Each operation is rounded to T's precision, but a product of
/// a's has no limit on its exponent until it is written.
template <class T>
void canonical_recurrence(std::span<Pair<T>> row) {
  struct Step {
    T fraction;
    int exponent;
    T h;
  };
  const auto step_of = [](T factor, int scale, T h) {
    int own = 0;
    const T fraction = std::frexp(factor, &own);
    return Step{fraction, std::isnormal(fraction) ? scale + own : 0, h};
  };
  std::vector<Step> steps;
  steps.reserve(row.size());
  for (const auto [a, b] : row) steps.push_back(step_of(a, 0, b));
  canonical_scan(std::span(steps), [&](const Step& earlier, const Step& later) {
    // Each operand takes half of the exponent, so that only their product is rounded.
    constexpr int far = -2 * std::numeric_limits<T>::min_exponent;
    const Step h = step_of(earlier.h, later.exponent, 0);
    const int scale = std::clamp(h.exponent, -far, far);
    const T product = std::ldexp(later.fraction, scale / 2) * std::ldexp(h.fraction, scale - scale / 2);
    constexpr int most = 1 << 29;
    return step_of(earlier.fraction * later.fraction,
                   std::clamp(earlier.exponent + later.exponent, -most, most), product + later.h);
  });
  std::ranges::transform(steps, row.begin(), [](const Step& step) {
    return Pair<T>{std::ldexp(step.fraction, step.exponent), step.h};
  });
}

}  // namespace rowbench::reference
