// Axes, pitched rows, flags, keys and reverse scans, with values, iterators and schedules that the suite
// lacks.
#include <cuda/std/mdspan>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <array>

#include <rowbench/scan.cuh>
#include <rowbench/transform_reduce.cuh>

#include "gpu_test.cuh"
#include "maps.cuh"

namespace rowbench::test {
namespace {

using detail::DeviceLimits;
using Layouts = GpuTest;
using Odd = Map<std::uint8_t, 3>;
using Wide = Map<unsigned, 9>;

/// Calls `visit(row, place)` for each item of each row in turn.
void walk(const Axis& axis, bool backward, auto visit) {
  for (std::int64_t row = 0; row < axis.outer * axis.inner; ++row) {
    for (std::int64_t i = 0; i < axis.length; ++i)
      visit(row, (row / axis.inner * axis.length + (backward ? axis.length - 1 - i : i)) * axis.inner +
                     row % axis.inner);
  }
}

void walk(const PitchedRows& rows, bool backward, auto visit) {
  for (std::int64_t row = 0; row < rows.count; ++row) {
    for (std::int64_t i = 0; i < rows.columns; ++i)
      visit(row, row * rows.pitch + (backward ? rows.columns - 1 - i : i));
  }
}

/// Scans in place, backward and exclusively, after reducing. With one SM, blocks take several tiles or form a
/// chain; with many they use the tree.
template <class T, class Strided>
void expect_right_on(const Strided& layout, std::int64_t extent) {
  const std::vector<T> values = random_vector(extent, [](unsigned bits) { return T(bits); });
  const T init(0x1234567);
  std::vector<T> suffixes = values, totals(layout.packed().count(), init), running = totals;
  walk(layout, false, [&](auto row, auto at) { totals[row] = Compose{}(totals[row], values[at]); });
  walk(layout, true, [&](auto row, auto at) {
    suffixes[at] = std::exchange(running[row], Compose{}(running[row], values[at]));
  });
  for (const int sms : {1, 100000}) {
    DeviceLimits device = DeviceLimits::current();
    device.sms = sms;
    device.cooperative = false;
    const Buffer<T> items(values), results(totals.size());
    const detail::TransformReduction<T, Compose, cuda::std::identity> reduction{{}, init};
    ASSERT_CUDA(detail::reduce(items.get(), results.get(), layout, reduction, {}, device));
    ASSERT_CUDA(detail::scan<true>(items.get(), items.get(), layout, init, Compose{}, {}, device));
    EXPECT_TRUE(same(results.read(), totals)) << sms;
    EXPECT_TRUE(same(items.read(), suffixes)) << sms;
  }
}

TEST_F(Layouts, KeepTheOrderAlongAnyAxis) {
  for (const Axis axis : std::vector<Axis>{{1, 2, 2},
                                           {3, 0, 5},
                                           {900, 7, 3},
                                           {1, 3, 20011},
                                           {5, 1001, 37},
                                           {1, sized(40000, 9000), 100},
                                           {sized(150, 40), 300, 130},
                                           {2, 700, 1037}}) {
    SCOPED_TRACE(testing::Message() << axis.outer << "x" << axis.length << "x" << axis.inner);
    expect_right_on<Odd>(axis, axis.packed().items());
    if (axis.packed().items() < sized(2'000'000, 1'000'000))
      expect_right_on<Wide>(axis, axis.packed().items());
  }
}

TEST_F(Layouts, KeepTheOrderInPitchedRowsAndLeaveTheGaps) {
  for (const PitchedRows rows :
       std::vector<PitchedRows>{{1, 5, 9}, {4, 0, 3}, {9000, 7, 8}, {300, 48, 64}, {50, 30011, 30020}}) {
    SCOPED_TRACE(testing::Message() << rows.count << "x" << rows.columns);
    expect_right_on<Odd>(rows, rows.count * rows.pitch);
  }
}

TEST_F(Layouts, ScanSlicesInReverseAndIntoAWiderType) {
  const auto check = [](const Layout& rows) {
    const auto values = random_vector(rows.items(), [](unsigned bits) { return static_cast<short>(bits); });
    std::vector<std::int64_t> expected(values.size(), -1);
    const Buffer<short> in(values);
    const Buffer<std::int64_t> out(expected);
    for (int row = 0; row < rows.count(); ++row) {
      std::int64_t sum = 0;
      for (int i = rows.begin(row + 1); i-- > rows.begin(row);) expected[i] = sum += values[i];
    }
    ASSERT_CUDA(reverse_inclusive_scan(in.get(), out.get(), rows));
    EXPECT_TRUE(same(out.read(), expected));
  };
  for_each_layout(check);
  for_each_slice(check);
}

/// Whether two numbers have the same quotient. It flags any call but with neighbours in order.
struct SameQuotient {
  int divisor;
  int* misuses;

  __device__ bool operator()(int earlier, int later) const {
    if (earlier + 1 != later) atomicAdd(misuses, 1);
    return earlier / divisor == later / divisor;
  }
};

TEST_F(Layouts, TakeKeysFromAnyIteratorWithAPredicate) {
  for (const auto& [count, columns] :
       Pairs<int>{{1, 1}, {70000, 1}, {50000, 13}, {40, 30011}, {2, 1'500'000}}) {
    const Layout rows(count, columns);
    const auto values = random_vector(rows.items(), [](unsigned bits) { return Odd(bits); });
    const Buffer<Odd> in(values), out(values.size());
    const Buffer<int> misuses(std::vector{0});
    const EqualKeys keys{thrust::counting_iterator<int>(0), rows.items(),
                         SameQuotient{columns, misuses.get()}};
    ASSERT_CUDA(inclusive_scan(in.get(), out.get(), keys, Compose{}));
    EXPECT_TRUE(same(out.read(), inclusive_on_host(values, rows, Compose{})));
    EXPECT_EQ(misuses.read()[0], 0);
  }
}

struct Negate {
  __host__ __device__ int operator()(int value) const { return -value; }
};

TEST_F(Layouts, ReadThroughIteratorsWithinTheScratchThatWasMeasuredForMore) {
  const auto in = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Negate{});
  const Buffer<int> out(1 << 20);
  std::size_t bytes = 0;
  ASSERT_CUDA(inclusive_scan(in, out.get(), Axis{1 << 10, 1, 1 << 10}, Minimum{},
                             Execution::measure_scratch_up_to(bytes)));
  const Buffer<std::byte> scratch(bytes);
  for (const Axis axis : std::vector<Axis>{{1, 1 << 20, 1}, {1, 8000, 129}, {3, 66, 127}, {1, 1 << 19, 2}}) {
    ASSERT_CUDA(inclusive_scan(in, out.get(), axis, Minimum{}, {nullptr, scratch.get(), bytes}));
    const std::vector<int> minima = out.read();
    for (int i = 0; i < axis.packed().items(); ++i) ASSERT_EQ(minima[i], -i);
  }
}

template <int Rank, class Order = cuda::std::layout_right, class T = int>
using Span = cuda::std::mdspan<T, cuda::std::dextents<int, Rank>, Order>;

TEST_F(Layouts, TakeMdspansAndAnAxis) {
  const Buffer<int> in(std::vector{1, 2, 3, 4, 5, 6}), sums(6), totals(3);
  const Span<2, cuda::std::layout_right, const int> matrix(in.get(), 2, 3);
  ASSERT_CUDA(inclusive_scan(matrix, Span<2>(sums.get(), 2, 3), 0));
  EXPECT_TRUE(same(sums.read(), {1, 2, 3, 5, 7, 9}));
  ASSERT_CUDA(inclusive_scan(matrix, Span<2>(sums.get(), 2, 3), -1));
  EXPECT_TRUE(same(sums.read(), {1, 3, 6, 4, 9, 15}));
  ASSERT_CUDA(rowbench::reduce(matrix, Span<1>(totals.get(), 3), 0, 100));
  EXPECT_TRUE(same(totals.read(), {105, 107, 109}));
}

template <bool Reduces>
std::array<std::int64_t, 3> axis_of(auto in, auto out, int axis) {
  const Axis along = detail::resolve<Reduces>(axis, in, out);
  return {along.outer, along.length, along.inner};
}

TEST(Mdspans, NameAnAxisOnlyIfTheyFit) {
  using Extents = std::array<std::int64_t, 3>;
  using Left = cuda::std::layout_left;
  constexpr Extents refused{-1, -1, -1};
  const Span<3> cube(nullptr, 2, 3, 5);
  const Span<3, Left> left(nullptr, 2, 3, 5);
  EXPECT_EQ(axis_of<false>(cube, cube, 1), (Extents{2, 3, 5}));
  EXPECT_EQ(axis_of<false>(cube, cube, -3), (Extents{1, 2, 15}));
  EXPECT_EQ(axis_of<false>(left, left, 1), (Extents{5, 3, 2}));
  EXPECT_EQ(axis_of<true>(cube, Span<2>(nullptr, 2, 5), 1), (Extents{2, 3, 5}));
  EXPECT_EQ(axis_of<true>(cube, Span<3>(nullptr, 2, 1, 5), 1), (Extents{2, 3, 5}));
  EXPECT_EQ(axis_of<true>(left, Span<2, Left>(nullptr, 2, 5), 1), (Extents{5, 3, 2}));
  EXPECT_EQ(axis_of<true>(Span<1>(nullptr, 7), Span<0>(nullptr), 0), (Extents{1, 7, 1}));
  EXPECT_EQ(axis_of<true>(Span<3>(nullptr, 2, 0, 5), Span<2>(nullptr, 2, 5), 1)[1], 0);

  EXPECT_EQ(axis_of<false>(cube, cube, 3), refused);
  EXPECT_EQ(axis_of<false>(cube, cube, -4), refused);
  EXPECT_EQ(axis_of<false>(cube, left, 1), refused);
  EXPECT_EQ(axis_of<false>(cube, Span<3>(nullptr, 2, 3, 4), 1), refused);
  EXPECT_EQ(axis_of<true>(cube, cube, 1), refused);
  EXPECT_EQ(axis_of<true>(cube, Span<2, Left>(nullptr, 2, 5), 1), refused);
  using Strided = Span<2, cuda::std::layout_stride>;
  const Strided gapped(nullptr, Strided::mapping_type(Strided::extents_type(2, 3), cuda::std::array{4, 1}));
  EXPECT_EQ(axis_of<false>(gapped, gapped, 1), refused);
}

TEST(PooledMean, LosesNothingToAnOutlierOnEitherSide) {
  const detail::MeanVarianceReduction<float>::Pool pool;
  const detail::Moments<float> outlier{1, 3, 0}, zeros{21758, 0, 0};
  for (const detail::Moments<float> both : {pool(outlier, zeros), pool(zeros, outlier)}) {
    EXPECT_FLOAT_EQ(both.mean, 3.0 / 21759);
    EXPECT_FLOAT_EQ(both.squared_deviations, 9.0 * 21758 / 21759);
  }
}

TEST(PooledMean, HasNoVarianceUnlessAllItemsAreFinite) {
  using Reduction = detail::MeanVarianceReduction<float>;
  const Reduction::Pool pool;
  const detail::Moments<float> finite{5, 2, 10};
  EXPECT_EQ(cuda::std::get<1>(Reduction::close(finite)), 2);
  for (const float item : {NAN, INFINITY, -INFINITY}) {
    const detail::Moments<float> lone{1, item, 0};
    for (const detail::Moments<float> total :
         {lone, pool(lone, finite), pool(finite, lone), pool(lone, lone)}) {
      const auto [mean, variance] = Reduction::close(total);
      EXPECT_TRUE(std::isnan(mean) || mean == item);
      EXPECT_TRUE(std::isnan(variance));
    }
  }
}

TEST(BadLayouts, AreRefused) {
  Odd* const none = nullptr;
  const Odd init(0);
  for (const Axis axis :
       std::vector<Axis>{{-1, 2, 2}, {2, -1, 2}, {2, 2, -1}, {-2, 2, -2}, {1LL << 40, 2, 1LL << 40}})
    EXPECT_EQ(reverse_exclusive_scan(none, none, axis, init, Compose{}), cudaErrorInvalidValue);
  for (const PitchedRows rows :
       std::vector<PitchedRows>{{2, 5, 4}, {-1, 5, 5}, {2, -1, 5}, {1LL << 40, 1, 1LL << 40}})
    EXPECT_EQ(rowbench::reduce(none, none, rows, init, Compose{}), cudaErrorInvalidValue);
  cudaGetLastError();
}

}  // namespace
}  // namespace rowbench::test
