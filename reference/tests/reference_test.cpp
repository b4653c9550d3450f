#include <gmock/gmock.h>

#include <vector>

#include "reference/half.hpp"
#include "reference/scan.hpp"
#include "reference/sparse_sum.hpp"
#include "reference/transform_reduce.hpp"

namespace rowbench::reference {
namespace {

using testing::ElementsAre;
using testing::IsNan;

constexpr float inf = INFINITY;

template <class T>
double rounded(double value) {
  return static_cast<double>(T(value));
}

TEST(ShortFloat, RoundsToNearestEven) {
  EXPECT_EQ(rounded<Half>(2049), 2048);
  EXPECT_EQ(rounded<Half>(2051), 2052);
  EXPECT_EQ(rounded<Half>(65519), 65504);
  EXPECT_EQ(rounded<Half>(-65520), -inf);
  EXPECT_EQ(rounded<Half>(0x1.8p-24), 0x1p-23);
  EXPECT_EQ(rounded<BFloat16>(257), 256);
  EXPECT_EQ(rounded<BFloat16>(259), 260);
  EXPECT_THAT(rounded<BFloat16>(NAN), IsNan());
}

TEST(ShortFloat, KeepsEveryValueThatItCanHold) {
  for (unsigned bits = 0; bits <= 0xffff; ++bits) {
    const auto narrow = static_cast<std::uint16_t>(bits);
    const auto half = static_cast<double>(std::bit_cast<Half>(narrow));
    if (!std::isnan(half)) {
      ASSERT_EQ(std::bit_cast<std::uint16_t>(Half(half)), bits);
    }
    const double wide = std::bit_cast<float>(bits << 16);
    ASSERT_THAT(static_cast<double>(std::bit_cast<BFloat16>(narrow)), testing::NanSensitiveDoubleEq(wide));
  }
}

TEST(Reference, WrapsIntegers) {
  const std::vector<std::int16_t> in{32767, 1, -32768};
  std::vector<std::int16_t> out(3);
  scan<Scan::inclusive>(in.data(), out.data(), {0, 1, 3}, add);
  EXPECT_THAT(out, ElementsAre(32767, -32768, 0));
}

TEST(Reference, AccumulatesFloatsInAWiderType) {
  const std::vector<Half> in{32000, 32000, 32000, 32000, -32000, -32000, -32000, -32000};
  Half sum;
  reduce(in.data(), &sum, {0, 1, 8}, add);
  EXPECT_EQ(static_cast<double>(sum), 0);
}

TEST(Reference, HandlesNansInfinitiesAndEmptyRows) {
  const std::vector<float> in{1, NAN, NAN, inf, inf, 1000, 1000};
  const std::vector<std::int64_t> offsets{0, 3, 3, 5, 7};
  const Rows rows{0, 4, 0, offsets.data()};
  std::vector<float> out(4);
  reduce(in.data(), out.data(), rows, Min{});
  EXPECT_THAT(out, ElementsAre(IsNan(), inf, inf, 1000));
  logsumexp(in.data(), out.data(), rows);
  EXPECT_THAT(out, ElementsAre(IsNan(), -inf, inf, testing::FloatEq(1000.693147F)));
  std::vector<std::int64_t> columns(4);
  argmax(in.data(), columns.data(), rows);
  EXPECT_THAT(columns, ElementsAre(1, -1, 0, 0));
}

TEST(Reference, SumsRepeatsAndKeepsZeros) {
  const std::vector<std::int32_t> a_columns{1, 1, 4}, b_columns{1, 4, 9}, a_values{2, 3, 7},
      b_values{10, -7, 1};
  std::vector<std::int32_t> offsets(2), columns(3), values(3);
  sparse_sum<std::int32_t>({{0, 1, 3}, a_columns.data(), a_values.data()},
                           {{0, 1, 3}, b_columns.data(), b_values.data()},
                           {offsets.data(), columns.data(), values.data()});
  EXPECT_THAT(offsets, ElementsAre(0, 3));
  EXPECT_THAT(columns, ElementsAre(1, 4, 9));
  EXPECT_THAT(values, ElementsAre(15, 0, 1));
}

}  // namespace
}  // namespace rowbench::reference
