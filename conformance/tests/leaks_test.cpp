#include "conformance/check/leaks.hpp"

#include <gtest/gtest.h>

#include <random>

namespace rowbench::suite {
namespace {

/// Each of the first `growing_calls` calls keeps so many bytes.
std::optional<Leak> judge(std::size_t gauge, std::int64_t bytes, std::int64_t growing_calls) {
  Gauges gauges{};
  return find_leak([&] { gauges[gauge] += growing_calls-- > 0 ? bytes : 0; }, [&] { return gauges; });
}

TEST(Leaks, OfAnySizeAreFoundInEachGauge) {
  for (std::size_t gauge = 0; gauge < Gauges{}.size(); ++gauge) {
    for (std::int64_t bytes = 16; bytes < std::int64_t{1} << 34; bytes *= 3) {
      const Leak leak = judge(gauge, bytes, INT64_MAX).value_or(Leak{});
      EXPECT_EQ(leak.gauge, gauge);
      EXPECT_EQ(leak.bytes_per_call, bytes);
    }
  }
}

TEST(Leaks, AreNotSeenInACacheThatFills) {
  for (std::int64_t calls = 0; calls < 1024; calls += 31) EXPECT_FALSE(judge(2, 4096, calls)) << calls;
}

TEST(Leaks, AreNotSeenInWhatAnotherProcessAllocates) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::bernoulli_distribution changes_over(std::uniform_real_distribution(0.0, 0.5)(random));
    const std::int64_t block = std::int64_t{2} << (20 + random() % 10);
    bool is_allocating = true;
    Gauges gauges{};
    const auto read = [&] {
      if (is_allocating) gauges[0] += block * static_cast<std::int64_t>(1 + random() % 16);
      if (changes_over(random)) is_allocating = !is_allocating;
      return gauges;
    };
    ASSERT_FALSE(find_leak([] {}, read)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rowbench::suite
