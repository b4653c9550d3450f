// `argmax` and `logsumexp` read 16-bit floats eight at a time, in one way where those are aligned and in
// another where they are not.
#include <cmath>

#include <rowbench/transform_reduce.cuh>

#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using Octets = GpuTest;

/// Many equal maxima, and here and there something that is not finite. The first row is all -inf.
std::vector<float> items_for(const Layout& rows) {
  const unsigned rarity = 4 * rows.items() / rows.count() + 3;
  std::vector<float> items = random_vector(rows.items(), [&](unsigned bits) {
    constexpr float odd[]{NAN, INFINITY, -INFINITY};
    return bits % rarity < 3 ? odd[bits % rarity] : static_cast<float>(bits >> 24) / 16 - 8;
  });
  std::fill(items.begin(), items.begin() + rows.begin(1), -INFINITY);
  return items;
}

void expect_row(const float* begin, const float* end, std::int64_t column, float logsumexp) {
  const float* const best =
      std::max_element(begin, end, [](float a, float b) { return !std::isnan(a) && !(b <= a); });
  ASSERT_EQ(column, begin == end ? -1 : best - begin);
  double sum = 0;
  for (const float* item = begin; item != end; ++item) sum += std::exp(double{*item});
  if (std::isnan(sum)) {
    ASSERT_TRUE(std::isnan(logsumexp));
  } else if (std::isfinite(std::log(sum))) {
    ASSERT_NEAR(logsumexp, std::log(sum), 2e-5);
  } else {
    ASSERT_EQ(logsumexp, std::log(sum));
  }
}

void expect_right_at_every_alignment(const Layout& rows) {
  const std::vector<float> items = items_for(rows);
  std::vector<float> aligned;
  for (int shift = 0; shift < detail::octet_items; ++shift) {
    SCOPED_TRACE(testing::Message() << rows.count() << " rows of " << rows.items() << ", at " << shift);
    std::vector<__half> shifted(shift, __float2half(NAN));
    for (const float item : items) shifted.push_back(__float2half(item));
    const Buffer<__half> in(shifted);
    const Buffer<std::int64_t> columns(rows.count());
    const Buffer<float> sums(rows.count());
    ASSERT_CUDA(rowbench::argmax(in.get() + shift, columns.get(), Rows(rows)));
    ASSERT_CUDA(rowbench::logsumexp(in.get() + shift, sums.get(), Rows(rows)));
    const std::vector<std::int64_t> found = columns.read();
    const std::vector<float> results = sums.read();
    for (int row = 0; row < rows.count() && !testing::Test::HasFailure(); ++row)
      expect_row(items.data() + rows.begin(row), items.data() + rows.begin(row + 1), found[row],
                 results[row]);
    if (shift == 0) aligned = results;
    EXPECT_EQ(std::memcmp(results.data(), aligned.data(), results.size() * sizeof(float)), 0);
  }
}

TEST_F(Octets, GiveTheRightResultsAndTheSameBitsAtEveryAlignment) {
  for (const auto& [count, columns] :
       Pairs<int>{{50, 1}, {50, 7}, {50, 8}, {50, 15}, {50, 63}, {9001, 64}, {7001, 135}, {9, 40013}})
    expect_right_at_every_alignment(Layout(count, columns));
  expect_right_at_every_alignment(Layout({9, 0, 1, 70001, 8, 0, 23, 4101, 16, 3}));
}

}  // namespace
}  // namespace rowbench::test
