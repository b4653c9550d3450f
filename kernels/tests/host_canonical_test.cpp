#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include <rowbench/host_canonical.hpp>

#include "excursions.hpp"
#include "reference/canonical.hpp"
#include "reference/known_answers.hpp"

namespace rowbench::host_canonical {
namespace {

using reference::fractions;
using testing::ElementsAre;

template <class T>
std::vector<T> scan_of(std::vector<T> row) {
  host_canonical::inclusive_scan(row.begin(), row.begin(), {1, std::ssize(row)});
  return row;
}

TEST(HostCanonical, MeetsTheStoredDigests) {
  for (const reference::KnownAnswer& known : reference::known_answers) {
    EXPECT_EQ(reference::digest_of<float>(scan_of(fractions<float>(known.items))), known.of_floats);
    EXPECT_EQ(reference::digest_of<double>(scan_of(fractions<double>(known.items))), known.of_doubles);
  }
}

TEST(HostCanonical, GroupsByThirtyTwoAndKeepsTheOperandsInOrder) {
  struct Span {
    int first, last, depth;
  };
  std::vector<Span> spans(1024 + 32 + 2);
  for (int i = 0; i < std::ssize(spans); ++i) spans[i] = {i, i, 0};
  host_canonical::inclusive_scan(spans.begin(), spans.begin(), {1, std::ssize(spans)}, [](Span a, Span b) {
    EXPECT_EQ(a.last + 1, b.first);
    return Span{a.first, b.last, std::max(a.depth, b.depth) + 1};
  });
  EXPECT_EQ(spans[31].depth, 31);
  EXPECT_EQ(spans[63].depth, 32);
  EXPECT_EQ(spans[1023].depth, 62);
  EXPECT_EQ(spans.back().depth, 63);
  EXPECT_EQ(spans.back().first, 0);
}

TEST(HostCanonical, GivesAPrefixTheSameResultsAndAReductionTheLast) {
  const std::vector<float> items = fractions<float>(40'000), whole = scan_of(items);
  for (const int count : {1, 31, 32, 33, 1024, 1025, 32'768, 32'769}) {
    const std::vector<float> prefix = scan_of(std::vector(items.begin(), items.begin() + count));
    EXPECT_TRUE(std::equal(prefix.begin(), prefix.end(), whole.begin())) << count;
    float total = 0;
    host_canonical::reduce(items.begin(), &total, {1, count}, 0);
    EXPECT_EQ(total, prefix.back()) << count;
  }
}

TEST(HostCanonical, NeverDecreasesAndRepeatsItselfAtAZero) {
  std::vector<float> items = fractions<float>(151'936);
  for (std::size_t i = 0; i < items.size(); i += 3) items[i] = 0;
  const std::vector<float> sums = scan_of(items);
  EXPECT_TRUE(std::ranges::is_sorted(sums));
  for (std::size_t i = 3; i < items.size(); i += 3) ASSERT_EQ(sums[i], sums[i - 1]) << i;
}

TEST(HostCanonical, TakesEmptyRowsAndASliceOfOffsets) {
  const std::vector<std::string> items{"a", "b", "c", "d", "e"};
  const std::vector<int> offsets{0, 1, 3, 3, 4, 5};
  const Rows slice(offsets.data() + 1, 3, 5);
  std::vector<std::string> before(5, "untouched"), totals(3);
  host_canonical::exclusive_scan(items.begin(), before.begin(), slice, ">");
  EXPECT_THAT(before, ElementsAre("untouched", ">", ">b", ">", "untouched"));
  host_canonical::transform_reduce(items.begin(), totals.begin(), slice, ">", std::plus{},
                                   [](const std::string& item) { return item + item; });
  EXPECT_THAT(totals, ElementsAre(">bbcc", ">", ">dd"));
}

TEST(HostCanonical, RefusesBadRowsBeforeItWrites) {
  std::vector<float> items{1, 2, 3};
  const std::vector<int> falling{0, 3, 2}, negative{-1, 2, 3}, too_far{0, 2, 4};
  for (const Rows& rows :
       {Rows(-1, 3), Rows(falling.data(), 2, 3), Rows(negative.data(), 2, 3), Rows(too_far.data(), 2, 3)})
    EXPECT_THROW(host_canonical::inclusive_scan(items.begin(), items.begin(), rows), std::invalid_argument);
  EXPECT_THAT(items, ElementsAre(1, 2, 3));
}

TEST(HostCanonical, CountsBytesIntoInts) {
  const std::vector<std::uint8_t> bytes{200, 200, 200};
  std::vector<int> sums(3);
  host_canonical::inclusive_scan(bytes.begin(), sums.begin(), {1, 3});
  EXPECT_THAT(sums, ElementsAre(200, 400, 600));
  host_canonical::reduce(bytes.begin(), sums.begin(), {1, 3}, 1000);
  EXPECT_EQ(sums[0], 1600);
}

template <class T>
std::vector<reference::Pair<T>> recurrence_of(std::vector<reference::Pair<T>> steps) {
  host_canonical::inclusive_scan(steps.begin(), steps.begin(), {1, std::ssize(steps)}, canonical::Affine{});
  return steps;
}

TEST(HostCanonical, KeepsAZeroStateThoughTheProductOverflows) {
  std::vector<reference::Pair<float>> steps(20'000, {1.05F, 0});
  steps.back().second = 1;
  const std::vector<reference::Pair<float>> results = recurrence_of(steps);
  for (std::size_t i = 0; i < steps.size(); ++i) ASSERT_EQ(results[i].second, steps[i].second) << i;
}

template <class T>
void expect_excursions_to_be_exact() {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const test::Excursion<T> row(40'000, seed);
    std::vector<reference::Pair<T>> steps(row.a.size());
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = {row.a[i], row.b[i]};
    steps = recurrence_of(steps);
    std::vector<T> products = row.factors;
    host_canonical::inclusive_scan(products.begin(), products.begin(), {1, std::ssize(products)},
                                   std::multiplies{});
    EXPECT_EQ(products, row.states);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      ASSERT_EQ(steps[i].first, row.products[i]) << i;
      ASSERT_EQ(steps[i].second, row.states[i]) << i;
    }
  }
}

TEST(HostCanonical, FollowsProductsThatLeaveTheRangeAndComeBack) {
  expect_excursions_to_be_exact<float>();
  expect_excursions_to_be_exact<double>();
}

TEST(HostCanonical, GivesARecurrenceTheBitsOfItsStatementAndOfPlainProductsInRange) {
  std::mt19937 random(1);
  for (const int spread : {0, 3, 40, 149}) {
    const auto draw = [&] {
      const float fraction = std::uniform_real_distribution(0.95F, 1.05F)(random);
      return std::ldexp(random() % 2 == 0 ? fraction : -fraction,
                        std::uniform_int_distribution(-spread, std::min(spread, 126))(random));
    };
    std::vector<reference::Pair<float>> steps(5'000);
    for (auto& step : steps) step = {draw(), spread > 0 && random() % 8 > 0 ? 0 : draw()};
    const std::vector<reference::Pair<float>> results = recurrence_of(steps);
    if (spread == 0) {
      reference::canonical_scan(std::span(steps), canonical::Affine{});
    } else {
      reference::canonical_recurrence(std::span(steps));
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
      ASSERT_EQ(results[i].first, steps[i].first) << i;
      ASSERT_TRUE(results[i].second == steps[i].second ||
                  (std::isnan(results[i].second) && std::isnan(steps[i].second)))
          << i;
    }
  }
}

#ifdef __x86_64__
__attribute__((target("fma")))
#endif
float product_plus(float a, float b, float c) {
  return rounded(a * b) + c;
}

TEST(HostCanonical, KeepsARoundedProductFromBeingFused) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "this CPU cannot fuse";
#endif
  const volatile float above_one = 1 + 0x1p-13F, below_one = 1 - 0x1p-13F;
  EXPECT_EQ(product_plus(above_one, below_one, -1), 0);  // Fused, it is -2^-26.
}

}  // namespace
}  // namespace rowbench::host_canonical
