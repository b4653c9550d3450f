// Iterators, mixed types, and the forms that a function may take.
#include <cuda_fp16.h>
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <numeric>

#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>
#include <rowbench/tuple_scan.cuh>

#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using cuda::std::get;
using cuda::std::tuple;
using thrust::make_zip_iterator;
using Iterators = GpuTest;

struct Twice {
  __host__ __device__ int operator()(int x) const { return 2 * x; }
};

TEST_F(Iterators, MayBeComputedOnBothSides) {
  for_each_layout([](const Layout& rows) {
    const Buffer<int> out(rows.items());
    const auto in = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Twice{});
    const auto doubled =
        thrust::make_transform_output_iterator(thrust::device_pointer_cast(out.get()), Twice{});
    ASSERT_CUDA(inclusive_scan(in, doubled, rows, Minimum{}));
    std::vector<int> expected;
    for (int row = 0; row < rows.count(); ++row) expected.resize(rows.begin(row + 1), 4 * rows.begin(row));
    EXPECT_TRUE(same(out.read(), expected));
  });
}

struct StepToNext {
  __host__ __device__ int operator()(const int& x) const { return (&x)[1] - x; }
};

TEST_F(Iterators, GiveAFunctionTheItemWhereItLies) {
  for_each_layout([](const Layout& rows) {
    const auto values =
        random_vector(rows.items() + 1, [](unsigned bits) { return static_cast<int>(bits % 999); });
    std::vector<int> steps;
    for (int i = 0; i < rows.items(); ++i) steps.push_back(values[i + 1] - values[i]);
    const Buffer<int> in(values), out(rows.items());
    ASSERT_CUDA(inclusive_scan(thrust::make_transform_iterator(in.get(), StepToNext{}), out.get(), rows));
    EXPECT_TRUE(same(out.read(), inclusive_on_host(steps, rows, Plus{})));
  });
}

TEST_F(Iterators, CountBytesIntoInts) {
  for_each_layout([](const Layout& rows) {
    const auto bytes =
        random_vector(rows.items(), [](unsigned bits) { return static_cast<std::uint8_t>(bits); });
    const std::vector<int> wide(bytes.begin(), bytes.end());
    const Buffer<std::uint8_t> in(bytes);
    const Buffer<int> out(bytes.size()), totals(rows.count());
    ASSERT_CUDA(inclusive_scan(in.get(), out.get(), rows));
    EXPECT_TRUE(same(out.read(), inclusive_on_host(wide, rows, Plus{})));
    ASSERT_CUDA(rowbench::reduce(in.get(), totals.get(), rows, 7));
    EXPECT_TRUE(same(totals.read(), reduce_on_host(wide, rows, 7, Plus{})));
  });
}

TEST_F(Iterators, AccumulateHalvesInFloat) {
  std::vector<__half> values(4, __half(32000.0F));
  values.resize(8, __half(-32000.0F));
  const Buffer<__half> in(values), out(8), total(1);
  ASSERT_CUDA(inclusive_scan(in.get(), out.get(), Rows{1, 8}));
  ASSERT_CUDA(rowbench::reduce(in.get(), total.get(), Rows{1, 8}, __half(0.0F)));
  EXPECT_EQ(static_cast<float>(out.read()[7]), 0);
  EXPECT_EQ(static_cast<float>(total.read()[0]), 0);
}

using Triple = tuple<std::int16_t, double, int>;

struct SumMaxLast {
  __host__ __device__ Triple operator()(const Triple& a, const Triple& b) const {
    return {Plus{}(get<0>(a), get<0>(b)), Maximum{}(get<1>(a), get<1>(b)), get<2>(b)};
  }
};

TEST_F(Iterators, ScanTuplesOfMixedTypesIntoEitherLayout) {
  for_each_layout([](const Layout& rows) {
    const auto shorts =
        random_vector(rows.items(), [](unsigned bits) { return static_cast<std::int16_t>(bits); });
    const auto doubles = random_vector(
        rows.items(), [](unsigned bits) { return 0.5 * bits; }, 2);
    std::vector<Triple> triples;
    for (int i = 0; i < rows.items(); ++i) triples.emplace_back(shorts[i], doubles[i], i);
    const Buffer<std::int16_t> a(shorts);
    const Buffer<double> b(doubles);
    const auto in =
        make_zip_iterator(a.get(), thrust::device_pointer_cast(b.get()), thrust::counting_iterator<int>(0));

    const Buffer<Triple> together(triples.size());
    ASSERT_CUDA(exclusive_tuple_scan(in, together.get(), rows, Triple(3, 1e9, -1), SumMaxLast{}));
    EXPECT_TRUE(same(together.read(), exclusive_on_host(triples, rows, Triple(3, 1e9, -1), SumMaxLast{})));

    const Buffer<int> c(triples.size());
    ASSERT_CUDA(inclusive_tuple_scan(in, make_zip_iterator(a.get(), b.get(), c.get()), rows, SumMaxLast{}));
    std::vector<Triple> apart;
    const auto [x, y, z] = std::tuple(a.read(), b.read(), c.read());
    for (int i = 0; i < rows.items(); ++i) apart.emplace_back(x[i], y[i], z[i]);
    EXPECT_TRUE(same(apart, inclusive_on_host(triples, rows, SumMaxLast{})));
  });
}

struct Point {
  int x, y;
  bool operator==(const Point&) const = default;
};

TEST_F(Iterators, ScanTuplesIntoPlainStructs) {
  const Buffer<int> x({1, 2, 3}), y({10, 20, 30});
  const Buffer<Point> out(3);
  ASSERT_CUDA(inclusive_tuple_scan(make_zip_iterator(x.get(), y.get()), out.get(), Rows{1, 3}));
  EXPECT_TRUE(same(out.read(), {{1, 10}, {3, 30}, {6, 60}}));
}

struct ProductOfTuple {
  __device__ double operator()(tuple<int, float> in) const { return get<0>(in) * get<1>(in); }
};

TEST_F(Iterators, ReduceSeveralInputsToAnotherType) {
  const Buffer<int> a({1, 2, 3, 4});
  const Buffer<float> b({0.5F, 0.25F, 2, 1});
  const Buffer<double> out(2);
  ASSERT_CUDA(rowbench::transform_reduce(make_zip_iterator(a.get(), b.get()), out.get(), Rows{2, 2}, 100.0,
                                         Plus{}, ProductOfTuple{}));
  EXPECT_TRUE(same(out.read(), {101, 110}));
}

struct Returns {
  __device__ tuple<double, int> operator()(std::uint8_t a, int b) const { return {a / 2.0, a + b}; }
};
struct ReturnsForTuple {
  __device__ tuple<double, int> operator()(tuple<std::uint8_t, int> in) const {
    return Returns{}(get<0>(in), get<1>(in));
  }
};
struct AddsThroughArguments {
  __device__ void operator()(const std::uint8_t& a, int b, double& half, int& sum) const {
    half = a / 2.0;
    sum += a + b;
  }
};
struct WritesThroughTuple {
  template <class Tuple>
  __device__ void operator()(Tuple t) const {
    get<2>(t) = get<0>(t) / 2.0;
    get<3>(t) = get<0>(t) + get<1>(t);
  }
};

void expect_every_form_to_work(int count) {
  const auto bytes = random_vector(count, [](unsigned bits) { return static_cast<std::uint8_t>(bits); });
  std::vector<double> halves;
  std::vector<int> sums;
  for (int i = 0; i < count; ++i) {
    halves.push_back(bytes[i] / 2.0);
    sums.push_back(bytes[i] + i);
  }
  const Buffer<std::uint8_t> a(bytes);
  const auto check = [&](auto function) {
    const Buffer<double> half(count);
    const Buffer<int> sum(std::vector<int>(count, 0));
    ASSERT_CUDA(rowbench::transform(make_zip_iterator(a.get(), thrust::counting_iterator<int>(0)),
                                    make_zip_iterator(half.get(), sum.get()), count, function));
    EXPECT_TRUE(same(half.read(), halves));
    EXPECT_TRUE(same(sum.read(), sums));
  };
  check(Returns{});
  check(ReturnsForTuple{});
  check(AddsThroughArguments{});
  check(WritesThroughTuple{});
}

TEST_F(Iterators, TransformWithEveryFormOfFunction) {
  expect_every_form_to_work(10007);
  expect_every_form_to_work(2'000'003);  // In tiles.
}

/// A momentum update, as for `thrust::for_each`.
struct Momentum {
  template <class Tuple>
  __device__ void operator()(Tuple t) const {
    get<1>(t) = 2 * get<1>(t) + get<0>(t);
    get<2>(t) -= get<1>(t);
  }
};

struct Padded {
  char count;
  double sum;
};
struct CountsInPlace {
  __device__ void operator()(Padded& item, Padded& out) const {
    out = {static_cast<char>(item.count + 1), item.sum};
  }
};

TEST_F(Iterators, KeepWhatATransformWritesToAnInput) {
  for (const int count : {1000, 2'000'003}) {
    const Buffer<int> velocities(std::vector<int>(count, 3)), weights(std::vector<int>(count, 10));
    ASSERT_CUDA(rowbench::transform(make_zip_iterator(thrust::counting_iterator<int>(0), velocities.get()),
                                    weights.get(), count, Momentum{}));
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 6);
    EXPECT_TRUE(same(velocities.read(), expected));
    for (int& weight : expected) weight = 10 - weight;
    EXPECT_TRUE(same(weights.read(), expected));

    const Buffer<Padded> items(std::vector<Padded>(count, {1, 2}));
    ASSERT_CUDA(rowbench::transform(items.get(), items.get(), count, CountsInPlace{}));
    EXPECT_EQ(items.read().back().count, 2);
  }
}

TEST_F(Iterators, FailATransformThatWritesToAReadOnlyInput) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // The failure spoils its process.
  const auto attempt = [] {
    const Buffer<int> weights(1);
    const thrust::counting_iterator<int> ones(1);
    const cudaError_t launched =
        rowbench::transform(make_zip_iterator(ones, ones), weights.get(), 1, Momentum{});
    std::exit(launched == cudaSuccess && cudaDeviceSynchronize() == cudaErrorAssert ? 0 : 1);
  };
  EXPECT_EXIT(attempt(), testing::ExitedWithCode(0), "wrote to a read-only input");
}

TEST_F(Iterators, ReduceInATypeThatHoldsTheItemsWhateverTheInit) {
  const Buffer<float> halves({0.5, 0.5, 0.25}), sum(1);
  ASSERT_CUDA(rowbench::reduce(halves.get(), sum.get(), Rows{1, 3}, 0));
  EXPECT_EQ(sum.read()[0], 1.25);
  ASSERT_CUDA(rowbench::reduce(halves.get(), sum.get(), Rows{1, 3}, 2, accumulate_in<int>(Plus{})));
  EXPECT_EQ(sum.read()[0], 2);
  const Buffer<std::int64_t> large({std::int64_t{1} << 40, 1});
  ASSERT_CUDA(rowbench::reduce(large.get(), sum.get(), Rows{1, 2}, 0, Maximum{}));
  EXPECT_EQ(sum.read()[0], 0x1p40F);
}

}  // namespace
}  // namespace rowbench::test
