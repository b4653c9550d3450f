// Where a column's carries lie. Above a tree of a few levels, whose entries stand for 1, 8, 64 or more parts
// of a row, is a chain, each entry of which is the total of the row so far. The tree makes its links far
// enough apart for each to be ready in time.
#pragma once

#include <rowbench/detail/core/bits.hpp>

namespace rowbench::detail {

struct ColumnIndex {
  static constexpr int level_bits = 3, fan_in = 1 << level_bits;

  int parts;
  int chain;  ///< Its level, which is how many the tree has.
  /// Ragged rows share one tree, for all `parts`. A row's own parts then count from `origin` to `last`.
  int origin = 0, last = parts - 1;

  /// Of the entry that stands for a part, whether or not it ends with that.
  ROWBENCH_HOST_DEVICE std::int64_t entry_of(int part, int level) const {
    std::int64_t entry = (origin >> level * level_bits) + (part >> level * level_bits);
    while (level-- > 0) entry += (parts - 1) >> level * level_bits;
    return entry;
  }

  /// The last part publishes nothing.
  ROWBENCH_HOST_DEVICE std::int64_t entries() const {
    return ColumnIndex{parts, chain}.entry_of(0, chain + 1);
  }

  /// The highest level whose entry a part publishes, or -1.
  ROWBENCH_HOST_DEVICE int highest_closed(int part) const {
    return part == last ? -1 : lesser((bit_width(part ^ (part + 1)) - 1) / level_bits, chain);
  }

  /// How many entries of a level belong to the carry into a part. They lie just before the part's own.
  ROWBENCH_HOST_DEVICE int count_at(int part, int level) const {
    const int before = part >> level * level_bits;
    return level == chain ? lesser(before, 1) : before % fan_in;
  }

  /// The `nth` of those below level `end`, from the earliest.
  ROWBENCH_HOST_DEVICE std::int64_t nth_entry(int part, int end, int nth) const {
    int level = end - 1;
    for (; nth >= count_at(part, level); --level) nth -= count_at(part, level);
    return entry_of(part, level) - count_at(part, level) + nth;
  }
};

}  // namespace rowbench::detail
