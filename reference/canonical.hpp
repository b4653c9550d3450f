// The canonical order. It is a format: results that were stored must be met bit for bit by every release.
#pragma once

#include <algorithm>
#include <span>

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

}  // namespace rowbench::reference
