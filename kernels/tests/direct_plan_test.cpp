#include <gtest/gtest.h>

#include <random>
#include <vector>

#include <rowbench/detail/direct/direct_plan.hpp>

namespace rowbench::detail {
namespace {

constexpr int blocks = 40;

/// A row's own part and then its spans must cover it in order, and no team may have far more than its share.
void expect_sound_plan(const DirectPlan& plan, const Rows& rows) {
  EXPECT_GE(plan.row_blocks * plan.threads, plan.rows * plan.team());
  EXPECT_GE(plan.span_blocks * plan.threads, plan.spans * plan.team());
  if (plan.spans > 0) {
    EXPECT_LE(plan.row_blocks + plan.span_blocks, blocks);
    EXPECT_GE(plan.team(), warp_size);
    EXPECT_LE(plan.spans, DirectPlan::most_spans(rows, blocks));
  }
  for (int index = 0; index < plan.rows; ++index) {
    const ItemRange row{static_cast<int>(rows.begin(index)), static_cast<int>(rows.begin(index + 1))};
    ItemRange part = plan.spans > 0 ? plan.own_part(row) : row;
    ASSERT_EQ(part.begin, row.begin);
    ASSERT_TRUE(!rows.ragged() || part.length() <= 128 * plan.team());
    const auto [first, end] = plan.spans > 0 ? plan.spans_of(index, row) : ItemRange{};
    for (int span = first; span < end; ++span) {
      ASSERT_LT(span, plan.spans);
      const ItemRange next = plan.span_part(span, [&](int) { return row; });
      ASSERT_EQ(next.begin, part.end);
      ASSERT_GT(next.length(), 0);
      part = next;
    }
    ASSERT_EQ(part.end, row.end);
  }
}

TEST(DirectPlan, CoversRegularRows) {
  for (const DirectWork work : {DirectWork::light, DirectWork::octets}) {
    int with_spans = 0;
    for (const int count : {0, 1, 3, 17, 39, 41, 600}) {
      for (int columns = 0; count * columns < 1'000'000 && columns < 1'000'000; columns += columns / 3 + 1) {
        const Rows rows{count, columns};
        const auto plan = DirectPlan::choose(rows, blocks, work);
        if (!plan) FAIL() << count << "x" << columns;
        expect_sound_plan(*plan, rows);
        with_spans += plan->spans > 0 ? 1 : 0;
      }
    }
    EXPECT_GT(with_spans, 10);
  }
}

TEST(DirectPlan, CoversRaggedRowsOrDeclines) {
  std::mt19937 random(1);
  int with_spans = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<int> offsets{0};
    for (int row = 0; row < trial % 700; ++row)
      offsets.push_back(offsets.back() + static_cast<int>(random() % (random() % 50 == 0 ? 100'000 : 20)));
    const Rows rows{offsets.data(), std::ssize(offsets) - 1, offsets.back()};
    const DirectWork work = trial % 2 == 0 ? DirectWork::light : DirectWork::octets;
    if (const auto plan = DirectPlan::choose(rows, blocks, work)) {
      expect_sound_plan(*plan, rows);
      with_spans += plan->spans > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(with_spans, 100);
}

TEST(DirectPlan, GivesNothingToASpanPastTheLastRow) {
  const int offsets = 0;
  const auto plan = DirectPlan::choose({&offsets, 3, 200'000}, blocks);
  if (!plan) FAIL();
  const ItemRange last{5, 100'000};
  const int past = plan->spans_of(2, last).end;
  const auto row_at = [&](int) { return last; };
  ASSERT_LT(past, plan->spans);
  EXPECT_EQ(plan->span_part(past - 1, row_at).end, last.end);
  EXPECT_EQ(plan->span_part(past, row_at).length(), 0);
}

TEST(DirectPlan, LeavesLargeInputsAndManyShortRowsToTheTiles) {
  EXPECT_FALSE(DirectPlan::choose({1, std::int64_t{1} << 33}, blocks));
  EXPECT_FALSE(DirectPlan::choose({1, 1 << 30}, blocks));
  EXPECT_TRUE(DirectPlan::choose({1, 1 << 30}, blocks, DirectWork::costly));
  EXPECT_FALSE(DirectPlan::choose({1, std::int64_t{1} << 31}, blocks, DirectWork::costly));
  EXPECT_FALSE(DirectPlan::choose({10'000, 5}, blocks));
  EXPECT_FALSE(DirectPlan::choose({-1, 5}, blocks));
}

TEST(DirectPlan, GivesEachThreadABatchOfPlainWorkOfAMiddleSize) {
  const auto team_for = [](const Rows& rows, DirectWork work) {
    const auto plan = DirectPlan::choose(rows, blocks, work);
    if (plan) expect_sound_plan(*plan, rows);
    return plan ? plan->team() : 0;
  };
  EXPECT_EQ(team_for({2000, 2048}, DirectWork::plain), 128);
  EXPECT_EQ(team_for({1001, 4097}, DirectWork::plain), 256);
  EXPECT_EQ(team_for({100, 32000}, DirectWork::plain), 512);
  EXPECT_EQ(team_for({100, 32000}, DirectWork::light), 0);
  EXPECT_EQ(team_for({50, 70000}, DirectWork::plain), 0);
  EXPECT_EQ(team_for({40, 70000}, DirectWork::plain), 512);
  EXPECT_EQ(team_for({12, 200000}, DirectWork::plain), 0);
  EXPECT_EQ(team_for({2000, 2047}, DirectWork::plain), 0);
  EXPECT_EQ(team_for({1000, 32000}, DirectWork::plain), 0);
}

TEST(DirectPlan, SharesAWarpAmongShortRowsOfOctets) {
  const auto team_for = [](int columns) {
    const auto plan = DirectPlan::choose({100'000, columns}, blocks, DirectWork::octets);
    return plan ? plan->team() : 0;
  };
  EXPECT_EQ(team_for(56), 0);
  EXPECT_EQ(team_for(64), 2);
  EXPECT_EQ(team_for(65), 0);
  EXPECT_EQ(team_for(129), 2);
  EXPECT_EQ(team_for(4097), warp_size);
}

TEST(DirectPlan, NeedsNoScratchForRegularRowsThatFitABlock) {
  for (const int count : {1, 100, 900, 1000}) {
    for (const int columns : {1, 1000, 4097, 10496, 15872}) {
      const auto plan = DirectPlan::choose({count, columns}, 400);
      EXPECT_TRUE(plan && plan->spans == 0) << count << "x" << columns;
    }
  }
}

}  // namespace
}  // namespace rowbench::detail
