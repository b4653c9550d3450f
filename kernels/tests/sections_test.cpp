// How tiles and slices fall into the groups and the sections of the canonical order.
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

#include <rowbench/detail/canonical/group_heads.hpp>
#include <rowbench/detail/tiled/tile_plan.hpp>

namespace rowbench::detail {
namespace {

TEST(LaterGroupHeads, LieAtEveryThirtySecondItemOfARow) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    std::uint64_t row_heads = 0, expected = 0;
    for (int i = 0; i < trial % 4; ++i) row_heads |= std::uint64_t{1} << random() % 63;
    const int behind = 1 + trial % 100;
    for (int j = 0, column = behind; j < 64; ++j, ++column) {
      if (has_bit(row_heads, j)) column = 0;
      if (column > 0 && column % radix == 0) expected |= std::uint64_t{1} << j;
    }
    ASSERT_EQ(later_group_heads(row_heads, behind), expected);
  }
}

void expect_cuts_between_sections(const Rows& rows, int capacity) {
  const TileRoom room{capacity, 1, 1, 1, section_items};
  const TilePlan plan(rows, room);
  ASSERT_EQ(plan.tiles_per_block(), 1);
  ASSERT_GE(plan.leaves(), rows.items() / section_items);
  ASSERT_TRUE(!plan.carries() || plan.leaves() <= TilePlan::most_tiles(rows, room));
  std::int64_t item = 0;
  for (int i = 0; i < plan.tiles(); ++i) {
    std::array<RowCut, 2> around{};
    if (plan.has_cuts()) around = {plan.cut(i, Bisection{}), plan.cut(i + 1, Bisection{})};
    const Tile tile = plan.tile(i, around.data());
    ASSERT_EQ(tile.begin, std::exchange(item, item + tile.count));
    ASSERT_LE(tile.count + std::max(tile.ended_rows - 2, 0), capacity);
    const std::int64_t column = tile.begin - rows.begin(tile.first_row);
    ASSERT_EQ(column % section_items, 0);
    ASSERT_EQ(column > 0, tile.link.takes_carry());
  }
  EXPECT_EQ(item, rows.items());
}

TEST(TilePlan, CutsOnlyBetweenSectionsIfAskedTo) {
  std::mt19937 random(1);
  for (const int capacity : {1280, 2304, 10496}) {
    for (int columns = 1000; columns < 70000; columns += 487)
      expect_cuts_between_sections({40, columns}, capacity);
    for (int trial = 0; trial < 200; ++trial) {
      std::vector<std::int64_t> offsets{0};
      for (int row = 0; row <= trial; ++row)
        offsets.push_back(offsets.back() + static_cast<int>(random() % (1U << random() % 17)));
      expect_cuts_between_sections({offsets.data(), trial + 1, offsets.back()}, capacity);
    }
  }
}

}  // namespace
}  // namespace rowbench::detail
