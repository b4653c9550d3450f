// The shape of the carry tree.
//
// Level 0 has an entry for each tile, and each entry above stands for 32 of the level below. An entry holds
// the total of its tiles since the last row start among them. The carry into a tile is then a few
// spans of up to 32 entries. Which entries they are depends only on the tile's number, never on timing, so
// floats round the same way on every run.
#pragma once

#include <rowbench/detail/core/bits.hpp>

namespace rowbench::detail::carry_index {

inline constexpr int level_bits = 5;
inline constexpr int fan_in = 1 << level_bits;
inline constexpr int max_levels = 7;  // Enough for 2^31 tiles.

/// The entry of a level that stands for a tile.
ROWBENCH_HOST_DEVICE constexpr int entry_of(int tile, int level) { return tile >> (level * level_bits); }

/// Where a level's entries begin. The upper levels all get the room of level 1, which saves a loop.
ROWBENCH_HOST_DEVICE constexpr std::int64_t level_start(int tiles, int level) {
  return level == 0 ? 0 : std::int64_t{tiles} + (level - 1) * entry_of(tiles, 1);
}

/// The highest level whose entry for `tile` has it as the last tile, and so is published by it.
ROWBENCH_HOST_DEVICE inline int highest_closed_level(int tile) {
  return (bit_width(tile ^ (tile + 1)) - 1) / level_bits;
}

/// How many levels the total of tiles `since` to `tile - 1` draws on.
ROWBENCH_HOST_DEVICE inline int levels_between(int since, int tile) {
  return ceil_div(bit_width(since ^ tile), level_bits);
}

struct Span {
  int first;
  int count;
};

/// The entries of one level that belong to that total. Higher levels hold earlier tiles.
ROWBENCH_HOST_DEVICE constexpr Span span_of(int since, int tile, int level) {
  const int own = entry_of(tile, level), first = greater(entry_of(since, level), own & -fan_in);
  return {first, own - first};
}

/// The parts of the carry into a tile, from the latest to the earliest: its own group of 32, the
/// `near_groups` before that, and then the upper levels. Those groups are read tile by tile, because their
/// entries of level 1 take a further round trip to appear.
class LookBack {
 public:
  static constexpr int near_groups = 3, most_parts = near_groups + max_levels;

  ROWBENCH_HOST_DEVICE LookBack(int since, int tile)
      : since_(since), tile_(tile), groups_(lesser(+near_groups, entry_of(tile, 1) - entry_of(since, 1))) {}

  ROWBENCH_HOST_DEVICE int parts() const {
    return parts_through(greater(levels_between(since_, start_of(groups_)), 1));
  }
  /// How many parts the lowest `levels` levels make up.
  ROWBENCH_HOST_DEVICE int parts_through(int levels) const { return groups_ + levels; }
  ROWBENCH_HOST_DEVICE int level(int part) const { return greater(part - groups_, 0); }

  /// It may be empty.
  ROWBENCH_HOST_DEVICE Span span(int part) const {
    if (part > groups_) return span_of(since_, start_of(groups_), level(part));
    return {start_of(part), (part == 0 ? tile_ : start_of(part - 1)) - start_of(part)};
  }

 private:
  ROWBENCH_HOST_DEVICE int start_of(int group) const {
    return greater((entry_of(tile_, 1) - group) * fan_in, since_);
  }

  int since_, tile_, groups_;
};

}  // namespace rowbench::detail::carry_index
