#include <rowbench/normalize.cuh>

#include "drawn_rows.cuh"
#include "reference/transform_reduce.hpp"

namespace rowbench::test {
namespace {

using Normalizing = GpuTest;

struct AddLength {
  __host__ __device__ unsigned operator()(unsigned total, std::int64_t length) const {
    return total + 2 * static_cast<unsigned>(length);
  }
};

constexpr auto as_usual = [](auto... all) { return reduce_then_transform(all...); };

/// With results of another type than the items, which cannot then take their place.
template <class Drawn, class Result = unsigned>
void expect_each_item_to_meet_its_total(auto run) {
  for_trials(30, [&](Dice& dice) {
    const Drawn drawn(dice);
    const reference::Rows rows = drawn.packing.rows();
    const bool in_place = std::same_as<Result, unsigned> && dice.below(2) == 0;
    const auto items = odd_values<unsigned>(dice, drawn.packing.extent), packed = drawn.packing.pack(items);
    const auto before =
        in_place ? std::vector<Result>(items.begin(), items.end()) : odd_values<Result>(dice, items.size());
    std::vector<unsigned> totals(rows.last);
    reference::reduce(packed.data(), totals.data(), rows, Chain<unsigned>{});
    std::vector<Result> expected;
    for (int row = 0; row < rows.last; ++row) {
      for (int i = rows.begin(row); i < rows.end(row); ++i)
        expected.push_back(packed[i] * AddLength{}(totals[row], rows.end(row) - rows.begin(row)));
    }

    const Shifted in(dice, items);
    const Shifted out(dice, before);
    ASSERT_CUDA(run(in_place ? reinterpret_cast<unsigned*>(out.get()) : in.get(), out.get(), drawn.layout, 1U,
                    Chain<unsigned>{}, cuda::std::identity{}, AddLength{}, Times{}));
    EXPECT_TRUE(same(out.read(), drawn.packing.unpack(expected, before)));
  });
}

TEST_F(Normalizing, Rows) {
  expect_each_item_to_meet_its_total<DrawnRows>(as_usual);
  expect_each_item_to_meet_its_total<DrawnPitchedRows, std::uint16_t>(as_usual);
}

TEST_F(Normalizing, Vectors) {
  expect_each_item_to_meet_its_total<DrawnVectors>(as_usual);
  expect_each_item_to_meet_its_total<DrawnAxis, std::uint16_t>(as_usual);
}

TEST_F(Normalizing, VectorsThatOutgrowL2) {
  const auto with_tiny_l2 = [](auto in, auto out, const auto& layout, auto... work) {
    return detail::normalize(in, out, layout, detail::normalization(work...), {}, device_with_tiny_l2());
  };
  expect_each_item_to_meet_its_total<DrawnVectors>(with_tiny_l2);
  expect_each_item_to_meet_its_total<DrawnAxis, std::uint16_t>(with_tiny_l2);
}

TEST_F(Normalizing, InTheCanonicalOrder) {
  expect_each_item_to_meet_its_total<DrawnRows>(
      [](auto... all) { return canonical::reduce_then_transform(all...); });
}

TEST_F(Normalizing, ARowThatTheChipCannotHoldIsReadAgainInPlace) {
  const int length = sized(20'000'000, 400'000);
  const Layout rows({3, length, 0, length / 50});
  const Buffer values(std::vector(rows.items(), 1U));
  ASSERT_CUDA(
      reduce_then_transform(values.get(), values.get(), rows, 0U, Plus{}, cuda::std::identity{}, Times{}));
  std::vector<unsigned> lengths(3, 3);
  for (const int each : {length, length / 50}) lengths.insert(lengths.end(), each, each);
  EXPECT_TRUE(same(values.read(), lengths));
}

TEST_F(Normalizing, GivesTheSameBitsWhereNoTileMayWait) {
  const Layout rows({3, sized(9'000'000, 300'000), 0, 25'000, 7, 40'000});
  const Buffer in(random_vector(rows.items(), [](unsigned bits) { return bits % 1000 / 7.0F; }));
  const Buffer<float> usual(rows.items()), deferred(rows.items());
  const auto work =
      detail::normalization(0.0F, Plus{}, cuda::std::identity{}, detail::TotalAsItIs{}, Times{});
  detail::DeviceLimits device = detail::DeviceLimits::current();
  ASSERT_CUDA(detail::normalize(in.get(), usual.get(), rows, work, {}, device));
  device.cooperative = false;
  ASSERT_CUDA(detail::normalize(in.get(), deferred.get(), rows, work, {}, device));
  EXPECT_TRUE(same(deferred.read(), usual.read()));
}

TEST_F(Normalizing, ScratchForTheLargestServesAnyLess) {
  for_trials(300, [](Dice& dice) {
    const int inner = 1 + dice.size(2000), count = 1 + dice.size(3000),
              length = dice.size(2'000'000'000 / inner / count), offsets = 0;
    const auto measure = [&](const Rows& rows, const Execution& execution) {
      unsigned* const none = nullptr;
      ASSERT_CUDA(reduce_then_transform(none, none, VectorRows{rows, inner}, 1U, Chain<unsigned>{},
                                        cuda::std::identity{}, AddLength{}, Times{}, execution));
    };
    std::size_t bound = 0, needed = 0;
    measure({count, length}, Execution::measure_scratch_up_to(bound));
    const int fewer = 1 + dice.below(count);
    for (const Rows rows : {Rows{fewer, count * length / fewer}, Rows{fewer, dice.below(length + 1)},
                            Rows{&offsets, count, count * length}}) {
      measure(rows, Execution::measure_scratch(needed));
      EXPECT_LE(needed, bound) << rows.count() << " rows, " << rows.items() << " vectors of " << inner;
    }
  });
}

TEST_F(Normalizing, ShortColumns) {
  for_trials(30, [](Dice& dice) {
    const Axis axis{1 + dice.below(3), 2 + dice.below(60), dice.size(sized(200'000, 6000))};
    const auto items = odd_values<unsigned>(dice, axis.packed().items());
    std::vector<unsigned> expected = items;
    for (std::int64_t row = 0; row < axis.outer * axis.inner; ++row) {
      const auto place = [&](int i) {
        return (row / axis.inner * axis.length + i) * axis.inner + row % axis.inner;
      };
      unsigned total = 1;
      for (int i = 0; i < axis.length; ++i) total = Chain<unsigned>{}(total, items[place(i)]);
      for (int i = 0; i < axis.length; ++i) expected[place(i)] *= AddLength{}(total, axis.length);
    }
    const Shifted values(dice, items);
    ASSERT_CUDA(reduce_then_transform(values.get(), values.get(), axis, 1U, Chain<unsigned>{},
                                      cuda::std::identity{}, AddLength{}, Times{}));
    EXPECT_TRUE(same(values.read(), expected));
  });
}

/// Each row has a magnitude of its own, from the least subnormal to the largest, and items far under that.
template <class T>
void expect_rms_norm_at_any_magnitude() {
  using Limits = std::numeric_limits<T>;
  for_trials(20, [](Dice& dice) {
    constexpr int lowest = Limits::min_exponent - Limits::digits, range = Limits::max_exponent - lowest;
    const Rows rows{200, 1 + dice.size(300)};
    const T epsilon = dice.below(2) == 0 ? 0 : std::ldexp(T{1}, lowest + dice.below(range));
    std::vector<T> items;
    for (int row = 0; row < rows.count(); ++row) {
      const int top = row == 0 ? range - 1 : row == 1 ? 0 : dice.below(range);
      for (int i = 0; i < rows.columns(); ++i)
        items.push_back(
            std::ldexp(1 + dice.below(1000) / T{1000}, lowest + top - (i == 0 ? 0 : dice.size(range))));
    }
    const Buffer values(items);
    ASSERT_CUDA(rms_norm(values.get(), values.get(), rows, epsilon));
    const std::vector<T> found = values.read();
    for (int row = 0; row < rows.count(); ++row) {
      long double squares = 0;
      for (auto i = rows.begin(row); i < rows.begin(row + 1); ++i) squares += items[i] * (items[i] * 1.0L);
      for (auto i = rows.begin(row); i < rows.begin(row + 1); ++i) {
        const auto expected = static_cast<T>(items[i] / std::sqrt(squares / rows.columns() + epsilon));
        ASSERT_NEAR(found[i], expected, 16 * Limits::epsilon() * expected + Limits::min())
            << items[i] << " with an epsilon of " << epsilon;
      }
    }
  });
}

TEST_F(Normalizing, RmsNormHasTheWholeRange) {
  expect_rms_norm_at_any_magnitude<float>();
  expect_rms_norm_at_any_magnitude<double>();
}

TEST_F(Normalizing, SoftmaxOfDoublesMasksAsPyTorchDoes) {
  const Layout rows({3, 0, 2, 2, 2, 1});
  const std::vector<double> logits{1000, -HUGE_VAL, 999, -HUGE_VAL, -HUGE_VAL, HUGE_VAL, 1, NAN, 1, -1e300};
  const Buffer values(logits);
  ASSERT_CUDA(softmax(values.get(), values.get(), rows));
  const std::vector<double> found = values.read();
  EXPECT_DOUBLE_EQ(found[0], 1 / (1 + std::exp(-1.0)));
  EXPECT_EQ(found[1], 0);
  for (int i = 3; i < 9; ++i) EXPECT_TRUE(std::isnan(found[i])) << i;
  EXPECT_EQ(found[9], 1);
}

}  // namespace
}  // namespace rowbench::test
