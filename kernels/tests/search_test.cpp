#include <gtest/gtest.h>

#include <rowbench/detail/core/search.hpp>

namespace rowbench::detail {
namespace {

/// The members of a team, one after another.
struct InTurn {
  int width_bits;

  template <class Ask>
  int count(Ask ask) const {
    int count = 0;
    for (int member = 0; member < 1 << width_bits; ++member) count += ask(member) ? 1 : 0;
    return count;
  }
};

template <class Search>
void expect_every_position(Search search) {
  constexpr std::int64_t low = 5;
  for (std::int64_t high = low; high < 150; ++high) {
    for (std::int64_t answer = low; answer <= high; ++answer) {
      const auto before = [&](std::int64_t i) {
        EXPECT_TRUE(i >= low && i < high);
        return i < answer;
      };
      ASSERT_EQ(search(low, high, before), answer);
    }
    const std::int64_t anywhere = search(low, high, [](std::int64_t i) { return i % 3 != 0; });
    ASSERT_TRUE(anywhere >= low && anywhere <= high) << "without an order";
  }
}

TEST(Search, FindsEveryPositionWithoutLeavingTheRange) {
  expect_every_position(Bisection{});
  for (const int width_bits : {1, 2, 5}) {
    const WideSearch<InTurn> wide{{width_bits}};
    expect_every_position(wide);
    expect_every_position(CoarseFirst<WideSearch<InTurn>>{wide, 7});
  }
}

}  // namespace
}  // namespace rowbench::detail
