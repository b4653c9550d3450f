// What a user's own code brings with it: types, names, and PyTorch's flags. See first_program.cmake.
#include <thrust/device_ptr.h>
#include <thrust/iterator/reverse_iterator.h>

#include <map>

#include <rowbench/canonical.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>
#include <rowbench/tuple_scan.cuh>

#include "gpu_test.cuh"

/// As `at::Half`. Sums of ones stop growing at 2,048 in it.
struct OwnHalf {
  __half value;
  __host__ __device__ OwnHalf(float from) : value(__float2half(from)) {}
  __host__ __device__ operator float() const { return __half2float(value); }
};

struct ExplicitHalf {
  __half value;
  __host__ __device__ explicit ExplicitHalf(float from) : value(__float2half(from)) {}
  __host__ __device__ explicit operator float() const { return __half2float(value); }
};

struct OwnByte {
  unsigned char value;
  __host__ __device__ operator int() const { return value; }
};
template <>
struct rowbench::Accumulator<OwnByte> : Accumulator<int> {};

struct OwnDifference {
  __device__ float operator()(float a, float b) const { return a - b; }
};

/// A call fails to compile if argument-dependent lookup so much as finds its rival.
template <class... Arguments>
struct Found {
  static_assert(sizeof...(Arguments) < 0, "the library's call must be qualified");
  using Type = void;
};
#define RIVAL(name)                                        \
  template <class... Given, class... Arguments>            \
  typename Found<Arguments...>::Type name(Arguments&&...); \
  template <auto Kernel, class... Arguments>               \
  typename Found<Arguments...>::Type name(Arguments&&...);
#include "rivals.inc"

namespace rowbench::test {
namespace {

using FirstProgram = GpuTest;
constexpr int ones = 16384;

TEST_F(FirstProgram, AccumulatesItsOwnHalfInFloat) {
  const Buffer<OwnHalf> in(std::vector<OwnHalf>(ones, 1)), out(ones), total(1);
  const Buffer<__nv_bfloat16> other(std::vector(ones, __float2bfloat16(2)));
  ASSERT_CUDA(rowbench::inclusive_tuple_scan(thrust::make_zip_iterator(in.get(), other.get()),
                                             thrust::make_zip_iterator(out.get(), other.get()),
                                             Rows{1, ones}));
  ASSERT_CUDA(rowbench::reduce(in.get(), total.get(), Rows{1, ones}, OwnHalf(0)));
  const std::vector<OwnHalf> sums = out.read();
  for (int i = 0; i < ones; ++i) ASSERT_EQ(float{sums[i]}, float{OwnHalf(i + 1)}) << i;
  EXPECT_EQ(__bfloat162float(other.read().back()), 2 * ones);
  EXPECT_EQ(float{total.read()[0]}, ones);
}

TEST_F(FirstProgram, AccumulatesAHalfWithExplicitConversionsInFloat) {
  const Buffer<ExplicitHalf> items(std::vector(ones, ExplicitHalf(1)));
  ASSERT_CUDA(rowbench::inclusive_scan(items.get(), items.get(), Rows{1, ones}));
  const std::vector<ExplicitHalf> sums = items.read();
  for (int i = 0; i < ones; ++i) ASSERT_EQ(float{sums[i]}, float{ExplicitHalf(i + 1)}) << i;
}

TEST_F(FirstProgram, UsesItsOwnHalfInOtherLayoutsAndOrders) {
  const Buffer<OwnHalf> in({1, 2, 3, 4, 5, 6}), out(6);
  const Buffer<char> flags({0, 0, 1, 0, 0, 1});
  const auto results = [&](int count) {
    const std::vector<OwnHalf> all = out.read();
    return std::vector<float>(all.begin(), all.begin() + count);
  };
  ASSERT_CUDA(rowbench::reverse_inclusive_scan(in.get(), out.get(), Axis{1, 3, 2}));
  EXPECT_TRUE(same(results(6), {9, 12, 8, 10, 5, 6}));
  ASSERT_CUDA(rowbench::logcumsumexp(in.get(), out.get(), HeadFlags{flags.get(), 6}));
  EXPECT_EQ(results(6)[2], 3);
  EXPECT_NEAR(results(6)[3], 4.3133, 0.004);
  ASSERT_CUDA(rowbench::mean_variance(in.get(), out.get(), out.get() + 2, PitchedRows{2, 2, 3}));
  EXPECT_TRUE(same(results(4), {1.5, 4.5, 0.25, 0.25}));
  ASSERT_CUDA(canonical::reduce(in.get(), out.get(), Rows{2, 3}, OwnHalf(10)));
  EXPECT_TRUE(same(results(2), {16, 25}));
}

TEST_F(FirstProgram, NamesAnAccumulatorForATypeOrACall) {
  static_assert(
      std::same_as<detail::Widened<cuda::std::tuple<OwnByte, __half>>, cuda::std::tuple<int, float>>);
  std::vector<float> values(ones, 1);
  values.front() = 0x1p30F, values[ones - 2] = -0x1p30F;
  const Buffer<float> in(values);
  const Buffer<__half> out(ones);
  ASSERT_CUDA(rowbench::inclusive_scan(in.get(), thrust::make_reverse_iterator(out.get() + ones),
                                       Rows{1, ones}, rowbench::accumulate_in<double>(Plus{})));
  EXPECT_EQ(__half2float(out.read().front()), __half2float(__float2half(ones - 2)));
}

TEST_F(FirstProgram, TakesThrustsIteratorsAsOffsetsAndForArgmax) {
  const Buffer<int> offsets({0, 2, 2, 5});
  const Buffer<__half> in(
      {__float2half(1), __float2half(3), __float2half(9), __float2half(2), __float2half(4)});
  const Buffer<int> out(3);
  ASSERT_CUDA(rowbench::argmax(in.get(), thrust::device_pointer_cast(out.get()),
                               Rows{thrust::device_pointer_cast(offsets.get()), 3, 5}));
  EXPECT_TRUE(same(out.read(), {1, -1, 0}));
  static_assert(!std::convertible_to<thrust::reverse_iterator<thrust::device_ptr<int>>, Offsets<const void>>);
}

TEST_F(FirstProgram, TransformsThroughAZipFunction) {
  const Buffer<OwnHalf> a({5, 7}), b({1, 2}), out(2);
  ASSERT_CUDA(rowbench::transform(thrust::make_zip_iterator(a.get(), b.get()), out.get(), 2,
                                  thrust::make_zip_function(OwnDifference{})));
  EXPECT_EQ(float{out.read()[0]}, 4);
  EXPECT_EQ(float{out.read()[1]}, 5);
}

/// 3A - 2B, where A has i at column 2i and B has i at column 3i, for i modulo 64.
template <Columns Order>
void expect_scaled_sum() {
  constexpr int count = 30000;
  std::vector<int> left, right;
  std::vector<OwnHalf> values;
  std::map<int, float> expected;
  for (int i = 0; i < count; ++i) {
    expected[left.emplace_back(2 * i)] += 3 * (i % 64);
    expected[right.emplace_back(3 * i)] -= 2 * (i % 64);
    values.push_back(i % 64);
  }
  const Buffer<int> a(left), b(right), columns(expected.size());
  const Buffer<OwnHalf> operand(values), sums(expected.size());
  const Buffer<SparseStatus> status(1);
  ASSERT_CUDA(rowbench::sparse_sum<Order>(SparseVector{a.get(), operand.get(), count},
                                          SparseVector{b.get(), operand.get(), count},
                                          SparseBuffers{columns.get(), sums.get(), std::ssize(expected)},
                                          status.get(), Plus{}, Scale{3}, Scale{-2.0F}));
  const std::vector<int> keys = columns.read();
  const std::vector<OwnHalf> totals = sums.read();
  std::map<int, float> found;
  for (std::size_t i = 0; i < keys.size(); ++i) found[keys[i]] = totals[i];
  EXPECT_TRUE(found == expected);
}

TEST_F(FirstProgram, ScalesEachOperandOfASparseSum) {
  expect_scaled_sum<Columns::increasing>();
  expect_scaled_sum<Columns::repeating>();
}

}  // namespace
}  // namespace rowbench::test
