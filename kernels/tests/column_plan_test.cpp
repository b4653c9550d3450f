#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

#include <rowbench/detail/columns/column_index.hpp>
#include <rowbench/detail/columns/column_plan.hpp>

namespace rowbench::detail {
namespace {

constexpr TileShape shape{32, 5, 1};

/// Tiles must cover each item once, fit, know where rows end, and follow the part that they wait for.
void expect_sound_plan(const Axis& axis, const ColumnRoom& room, bool overlaps = false) {
  SCOPED_TRACE(testing::Message() << axis.outer << "x" << axis.length << "x" << axis.inner);
  const ColumnPlan plan(axis, room);
  std::vector<int> covered(axis.packed().items());
  std::map<std::int64_t, int> parts_seen;
  for (unsigned index = 0; index < plan.shares(); ++index) {
    const ColumnShare share = plan.share(index, overlaps);
    ASSERT_EQ(share.part, parts_seen[share.sequence]++);
    ASSERT_EQ(share.first_row, share.first_line / axis.length);
    for (std::int64_t done = 0; done < share.lines; done += plan.tile_lines()) {
      const ColumnTile tile = plan.tile(share, done);
      ASSERT_EQ(tile.ends_share, done + plan.tile_lines() >= share.lines);
      ASSERT_LE(tile.lines * share.strip.pitch, room.padded_capacity());
      ASSERT_EQ(share.strip.pitch % room.per_granule, axis.inner % room.per_granule);
      ASSERT_LE(tile.lines, std::max(shape.threads / plan.width(), 1) * shape.items_per_thread);
      for (int line = 0; line < tile.lines; ++line) {
        ASSERT_EQ((line + 1) % tile.period == 0, (tile.first_line + line + 1) % axis.length == 0);
        for (int column = 0; column < share.strip.width - share.strip.back_overlap; ++column)
          ++covered.at((tile.first_line + line) * axis.inner + share.column + column);
      }
    }
  }
  EXPECT_EQ(std::ranges::count(covered, 1), std::ssize(covered));
  EXPECT_TRUE(plan.width() <= shape.threads || plan.has_whole_rows());
  EXPECT_LE(plan.mailboxes(), ColumnPlan::most_carried(axis.packed().items(), room));
}

TEST(ColumnPlan, CoversEveryAxis) {
  for (const int outer : {1, 2, 37}) {
    for (const int length : {2, 3, 5, 6, 10, 11, 20, 21, 81, 400}) {
      for (const int inner : {2, 3, 8, 15, 16, 17, 33, 70, 161}) {
        for (const int sms : {1, 1000}) {
          for (const bool overlaps : {false, true})
            expect_sound_plan({outer, length, inner}, {shape, 4, 8, sms, false, 4}, overlaps);
          expect_sound_plan({outer, length, inner}, {shape, 4, 8, sms, true});
        }
      }
    }
  }
}

TEST(ColumnPlan, CarriesAsLittleAsKeepsTheDeviceBusy) {
  const ColumnRoom scan{{128, 65, 6}, 4, 64, 132, false}, reduction{{128, 65, 6}, 4, 64, 132, true};
  EXPECT_EQ(ColumnPlan({65536, 16, 256}, scan).parts(), 1);
  EXPECT_EQ(ColumnPlan({1, 4, 1 << 26}, scan).width(), 2048);
  EXPECT_EQ(ColumnPlan({20000, 1000, 64}, scan).parts(), 1);
  EXPECT_EQ(ColumnPlan({1, 16384, 16384}, scan).index().chain, 0);
  EXPECT_EQ(ColumnPlan({1, 1 << 23, 32}, scan).index().chain, 2);
  EXPECT_EQ(ColumnPlan({1, 1 << 26, 3}, scan).index().chain, 3);
  EXPECT_LT(5 * ColumnPlan({1, 16384, 16384}, reduction).parts(),
            ColumnPlan({1, 16384, 16384}, scan).parts());
}

TEST(ColumnIndex, GivesEachPartAllThoseBeforeItInOrder) {
  for (const int chain : {0, 1, 3}) {
    const ColumnIndex index{2048, chain};
    std::map<std::int64_t, std::pair<int, int>> parts_of_entry;
    for (int part = 0; part < index.parts; ++part) {
      int count = 0, next = 0;
      for (int level = 0; level <= chain; ++level) count += index.count_at(part, level);
      for (int nth = 0; nth < count; ++nth) {
        const auto [first, end] = parts_of_entry.at(index.nth_entry(part, chain + 1, nth));
        ASSERT_EQ(first, std::exchange(next, end));
      }
      ASSERT_EQ(next, part);
      for (int level = 0; level <= index.highest_closed(part); ++level) {
        const int first = level == chain ? 0 : part + 1 - (1 << level * ColumnIndex::level_bits);
        ASSERT_TRUE(parts_of_entry.try_emplace(index.entry_of(part, level), first, part + 1).second);
      }
    }
    EXPECT_EQ(std::ssize(parts_of_entry), index.entries());
    EXPECT_EQ(parts_of_entry.rbegin()->first, index.entries() - 1);
  }
}

TEST(LineSlots, AreExactThroughoutTheLargestTile) {
  constexpr unsigned largest = 42 << 10;
  for (unsigned width = 1; width <= largest; ++width) {
    const LineSlots slot_of(width);
    for (unsigned line = 1; line * width <= largest; ++line) {
      ASSERT_EQ(slot_of(line * width - 1).nth, width - 1);
      ASSERT_EQ(slot_of(line * width).line, line);
    }
  }
}

TEST(ColumnNeeds, FitInABlocksSharedMemoryWithTheirPadding) {
  for (const int narrowest : {1, 2, 3, 4, 5, 7, 8, 12}) {
    for (int bytes = narrowest; bytes <= 200; ++bytes) {
      const TileShape tile = column_needs(column_scan_tuning, bytes, narrowest, bytes).shape_on(hopper);
      ASSERT_LE((column_room(tile, narrowest).padded_capacity() + tile.threads) * bytes, 46 << 10) << bytes;
    }
  }
}

}  // namespace
}  // namespace rowbench::detail
