#pragma once

#include <algorithm>

#include "reference/rows.hpp"

namespace rowbench::host {

using reference::Rows;

/// Calls `work(part)` from all threads on runs of whole rows, balanced by rows plus items.
template <class Work>
void for_each_part(Rows rows, Work work) {
  constexpr std::int64_t part_cost = 1 << 14;
  const auto cost_before = [&](std::int64_t row) { return rows.begin(row) + row; };
  const std::int64_t base = cost_before(rows.first);
  const auto first_row_of = [&](std::int64_t part) {
    std::int64_t low = rows.first, high = rows.last;
    while (low < high) {
      const std::int64_t middle = low + (high - low) / 2;
      if (cost_before(middle) - base < part * part_cost) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  const std::int64_t parts = (cost_before(rows.last) - base + part_cost - 1) / part_cost;
#pragma omp parallel for schedule(dynamic) if (parts > 1)
  for (std::int64_t part = 0; part < parts; ++part) {
    const Rows mine = rows.part(first_row_of(part), first_row_of(part + 1));
    if (mine.first < mine.last) work(mine);
  }
}

/// Calls `work(row, begin, end)` for every row, from all threads.
template <class Work>
void for_each_row(Rows rows, Work work) {
  for_each_part(rows, [&](Rows part) {
    for (std::int64_t row = part.first; row < part.last; ++row) work(row, part.begin(row), part.end(row));
  });
}

/// Calls `work(begin, end)` from all threads on ranges that cover 0 to `count`.
template <class Work>
// NOLINTNEXTLINE(performance-unnecessary-value-param): nearly every `work` is a small lambda.
void for_each_range(std::int64_t count, Work work, std::int64_t length = 1 << 14) {
#pragma omp parallel for schedule(dynamic) if (count > length)
  for (std::int64_t begin = 0; begin < count; begin += length) work(begin, std::min(begin + length, count));
}

}  // namespace rowbench::host
