#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <rowbench/detail/merge/merge_walk.hpp>

namespace rowbench::detail {
namespace {

constexpr int items_per_thread = 5, capacity = 4 * items_per_thread;
/// The neighbours in a window, and what a walk reads past its end.
constexpr int overshoot = 3 + items_per_thread + 2;

struct Matrix {
  std::vector<int> offsets{0}, columns;

  Rows rows() const { return {offsets.data(), std::ssize(offsets) - 1, std::ssize(columns)}; }
};

Matrix random_matrix(std::mt19937& random, int rows, unsigned longest, int least_step) {
  Matrix matrix;
  for (int row = 0; row < rows; ++row) {
    for (int left = static_cast<int>(random() % longest), column = 0; left > 0; --left) {
      matrix.columns.push_back(column += least_step + static_cast<int>(random() % 2));
    }
    matrix.offsets.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

struct Merged {
  std::vector<int> head_columns;
  int pairs = 0;
  int entries = 0;
  bool unsorted = false;
};

/// What the kernel does, one thread after another.
template <Columns Order = Columns::increasing>
Merged merge_by_tiles(const Matrix& a, const Matrix& b) {
  const MergePlan<int> plan{a.rows(), b.rows(), a.columns.data(), b.columns.data(), capacity};
  Merged merged;
  for (int index = 0; index < plan.tiles(); ++index) {
    std::array<MergeCut, 2> around{};
    if (plan.has_cuts()) around = {plan.cut(index, Bisection{}), plan.cut(index + 1, Bisection{})};
    const MergeTile tile = plan.tile(index, around.data());
    EXPECT_EQ(tile.link.gives_carry(), index + 1 < plan.tiles());
    EXPECT_LE(tile.count + tile.ended_rows, capacity + 1);
    struct {
      std::array<int, capacity + overshoot> left, right;
      std::array<RowStart, capacity + overshoot> rows;
    } memory{};
    const auto fill = [](auto& window, const Matrix& of, std::int64_t begin, int size) {
      window.fill(-1);
      for (int i = 0; i < size; ++i) window.at(i) = of.columns.at(begin + i);
    };
    fill(memory.left, a, tile.window_begin.a, tile.window_size.a);
    fill(memory.right, b, tile.window_begin.b, tile.window_size.b);
    memory.rows.fill(RowStart::at({9999, 9999}));
    for (int row = 0; row < tile.ended_rows + 2; ++row)
      memory.rows.at(row) = RowStart::at(plan.begin_in_windows(tile, row));
    const MergeWindows<int> windows{memory.left.data(), memory.right.data(), memory.rows.data()};
    int end_in_a = tile.own_in_a.begin;
    for (int position = 0; position < capacity; position += items_per_thread) {
      std::array<int, items_per_thread> columns{};
      const MergeSlice slice = walk_merge<items_per_thread, Order>(
          windows, tile, position, [&](int j, int column) { columns.at(j) = column; });
      merged.unsorted |= slice.unsorted || slice.start.a != std::exchange(end_in_a, slice.end_in_a());
      slice.replay<items_per_thread>(windows.a, windows.b, [&](int j, const int* column) {
        if (!has_bit(slice.entries, j)) return;
        EXPECT_EQ(*column, columns.at(j));
        if (has_bit(slice.heads, j)) merged.head_columns.push_back(*column);
        merged.pairs += has_bit(slice.joined, j) ? 1 : 0;
        ++merged.entries;
      });
    }
    merged.unsorted |= end_in_a != tile.own_in_a.end;
  }
  return merged;
}

std::vector<int> union_by_rows(const Matrix& a, const Matrix& b) {
  std::vector<int> columns;
  for (std::size_t row = 0; row + 1 < a.offsets.size(); ++row) {
    std::set<int> distinct;
    for (const Matrix* m : {&a, &b})
      distinct.insert(m->columns.begin() + m->offsets[row], m->columns.begin() + m->offsets[row + 1]);
    columns.insert(columns.end(), distinct.begin(), distinct.end());
  }
  return columns;
}

template <class Check>
void for_random_operands(int least_step, Check check) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    Matrix a = random_matrix(random, trial % 37, 1U << trial % 7, least_step);
    Matrix b = random_matrix(random, trial % 37, 1U << trial / 7 % 7, least_step);
    check(a, b, random);
  }
}

TEST(Merge, FindsEachPairOnceWhereverTheCutsFall) {
  for_random_operands(1, [](const Matrix& a, const Matrix& b, auto&) {
    const Merged merged = merge_by_tiles(a, b);
    ASSERT_EQ(merged.head_columns, union_by_rows(a, b));
    ASSERT_EQ(merged.entries, a.columns.size() + b.columns.size());
    ASSERT_EQ(merged.pairs, a.columns.size() + b.columns.size() - merged.head_columns.size());
  });
}

TEST(Merge, TakesASliceOfEachOperand) {
  for_random_operands(1, [](Matrix& a, Matrix& b, auto&) {
    if (a.offsets.size() < 6) return;
    a.offsets = {a.offsets.begin() + 1, a.offsets.end() - 3};
    b.offsets = {b.offsets.begin() + 4, b.offsets.end()};
    ASSERT_EQ(merge_by_tiles(a, b).head_columns, union_by_rows(a, b));
    ASSERT_FALSE(merge_by_tiles(a, b).unsorted);
  });
}

TEST(Merge, FindsTheHeadsOfRepeatingColumns) {
  for_random_operands(0, [](const Matrix& a, const Matrix& b, auto&) {
    ASSERT_EQ(merge_by_tiles<Columns::repeating>(a, b).head_columns, union_by_rows(a, b));
  });
}

/// Whether `breaks(earlier, later)` holds for any neighbours in a row.
bool has_neighbours(const Matrix& m, auto breaks) {
  for (std::size_t row = 0; row + 1 < m.offsets.size(); ++row) {
    const auto end = m.columns.begin() + m.offsets[row + 1];
    if (std::adjacent_find(m.columns.begin() + m.offsets[row], end, breaks) != end) return true;
  }
  return false;
}

TEST(Merge, FlagsExactlyTheColumnsThatAreOutOfOrder) {
  const auto check = [](const Matrix& a, const Matrix& b) {
    ASSERT_EQ(merge_by_tiles(a, b).unsorted,
              has_neighbours(a, std::greater_equal{}) || has_neighbours(b, std::greater_equal{}));
    ASSERT_EQ(merge_by_tiles<Columns::repeating>(a, b).unsorted,
              has_neighbours(a, std::greater{}) || has_neighbours(b, std::greater{}));
  };
  for_random_operands(0, [&](const Matrix& a, const Matrix& b, auto&) { check(a, b); });
  for_random_operands(1, [&](const Matrix& a, const Matrix& b, auto& random) {
    check(a, b);
    // One column changes, or a run of them falls, which leaves a single pair out of order.
    for (int trial = 0; trial < 8; ++trial) {
      std::array operands{a, b};
      std::vector<int>& columns = operands.at(trial % 2).columns;
      if (columns.empty()) continue;
      const std::size_t first = random() % columns.size(), count = trial < 4 ? 1 : random() % 64;
      const int shift = static_cast<int>(random() % 64) - (trial < 4 ? 32 : 0);
      for (std::size_t i = first; i < std::min(first + count, columns.size()); ++i) columns[i] -= shift;
      check(operands[0], operands[1]);
    }
  });
}

TEST(Merge, StaysInBoundsOnUnsortedColumns) {
  for_random_operands(1, [](Matrix& a, Matrix& b, auto& random) {
    for (Matrix* m : {&a, &b}) std::shuffle(m->columns.begin(), m->columns.end(), random);
    ASSERT_LE(merge_by_tiles(a, b).entries, a.columns.size() + b.columns.size() + a.offsets.size());
  });
}

TEST(Merge, EvensOutOneWaveWithinABoundThatGrowsWithTheInput) {
  constexpr int largest = 100, sms = 7, blocks_per_sm = 3;
  std::int64_t latest_bound = 0;
  for (std::int64_t items = 0; items < 1500; ++items) {
    MergePlan<int> plan{{1, items}, {1, items}, nullptr, nullptr, largest};
    const std::int64_t whole_tiles = plan.tiles(), bound = plan.even_out(sms, blocks_per_sm);
    ASSERT_LE(plan.capacity, largest);
    ASSERT_LE(plan.tiles(), bound);
    ASSERT_GE(bound, std::exchange(latest_bound, bound));
    const bool is_one_wave = whole_tiles > sms && whole_tiles <= 21;
    ASSERT_EQ(plan.tiles(), !is_one_wave ? whole_tiles : whole_tiles <= 14 ? 14 : 21) << items;
  }
}

}  // namespace
}  // namespace rowbench::detail
