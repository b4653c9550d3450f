#include <gtest/gtest.h>

#include <climits>

#include <rowbench/detail/schedule/carry_index.hpp>

namespace rowbench::detail::carry_index {
namespace {

/// The entries, taken from the last part back, must cover the tiles in order, and all be published by
/// then.
void expect_exact_cover(int since, int tile) {
  std::int64_t next = since;
  const LookBack look_back(since, tile);
  ASSERT_LE(look_back.parts(), LookBack::most_parts);
  for (int part = look_back.parts() - 1; part >= 0; --part) {
    const Span span = look_back.span(part);
    const int level = look_back.level(part);
    ASSERT_LE(span.count, fan_in);
    for (std::int64_t entry = span.first; entry < span.first + span.count; ++entry) {
      const std::int64_t first = entry << level * level_bits, end = (entry + 1) << level * level_bits;
      ASSERT_EQ(greater<std::int64_t>(first, since), next);
      ASSERT_GE(highest_closed_level(static_cast<int>(end - 1)), level);
      next = end;
    }
  }
  ASSERT_EQ(next, tile);
}

TEST(CarryIndex, CoversEveryRangeOfTilesOnce) {
  for (const int since : {0, 1, 31, 32, 33, 1000, 1023, 1024, 32767}) {
    for (int tile = since; tile < since + 2200; ++tile) expect_exact_cover(since, tile);
    expect_exact_cover(since, INT_MAX - 1);
  }
}

TEST(CarryIndex, GivesTheLastTileOfAnEntryJustThatEntrysParts) {
  for (const int since : {0, 5, 990, 1000, 1024, 32700, 32767}) {
    for (int tile = since + 1; tile < 70'000; ++tile) {
      const LookBack look_back(since, tile);
      for (int level = 2; level <= highest_closed_level(tile); ++level) {
        int earliest = tile;
        for (int part = 0; part < look_back.parts_through(level); ++part) {
          const Span span = look_back.span(part);
          if (span.count > 0) earliest = greater(since, span.first << look_back.level(part) * level_bits);
        }
        ASSERT_EQ(earliest, greater(since, tile + 1 - (1 << level * level_bits)));
      }
    }
  }
}

TEST(CarryIndex, GivesEachPublishedEntryItsOwnPlace) {
  constexpr int tiles = 33 * 1024 + 5;
  std::vector<int> writers(level_start(tiles, max_levels));
  for (int tile = 0; tile < tiles; ++tile) {
    for (int level = 0; level <= highest_closed_level(tile); ++level) {
      ASSERT_EQ(++writers.at(level_start(tiles, level) + entry_of(tile, level)), 1);
    }
  }
}

}  // namespace
}  // namespace rowbench::detail::carry_index
