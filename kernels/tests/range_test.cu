// Products and recurrences are right wherever a loop is, though products of their factors leave the range.
#include <rowbench/canonical.cuh>
#include <rowbench/scan.cuh>
#include <rowbench/transform_reduce.cuh>

#include "excursions.hpp"
#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using Range = GpuTest;

/// Each item `inner` times.
std::vector<float> as_columns(const std::vector<float>& row, int inner) {
  std::vector<float> all;
  for (const float item : row) all.insert(all.end(), inner, item);
  return all;
}

/// Calls `check(scan, inner)`, where `scan(in, out, axis)` runs a recurrence.
template <class Check>
void in_every_order(Check check) {
  for (const int inner : {1, 3}) {
    check([](auto... arguments) { return rowbench::inclusive_scan(arguments..., Affine{}); }, inner);
    check([](auto... arguments) { return canonical::inclusive_scan(arguments..., canonical::Affine{}); },
          inner);
  }
}

TEST_F(Range, KeepsAZeroStateThoughTheProductOverflows) {
  in_every_order([](auto scan, int inner) {
    std::vector<float> terms(20'000, 0);
    terms.back() = 1;
    const Buffer<float> a(std::vector(terms.size() * inner, 1.05F)), b(as_columns(terms, inner));
    const auto steps = thrust::make_zip_iterator(a.get(), b.get());
    ASSERT_CUDA(scan(steps, steps, Axis{1, std::ssize(terms), inner}));
    EXPECT_TRUE(same(b.read(), as_columns(terms, inner)));
  });
}

TEST_F(Range, FollowsARecurrenceWhoseProductsLeaveItAndComeBack) {
  for (int seed = 0; seed < sized(8, 2); ++seed) {
    const Excursion<float> row(400'000, seed);
    in_every_order([&](auto scan, int inner) {
      const Buffer<float> a(as_columns(row.a, inner)), b(as_columns(row.b, inner));
      const auto steps = thrust::make_zip_iterator(a.get(), b.get());
      ASSERT_CUDA(scan(steps, steps, Axis{1, std::ssize(row.a), inner}));
      EXPECT_TRUE(same(a.read(), as_columns(row.products, inner)));
      EXPECT_TRUE(same(b.read(), as_columns(row.states, inner)));
    });
  }
}

TEST_F(Range, FollowsSuchProductsInAScanAndAReduction) {
  for (int seed = 0; seed < sized(8, 2); ++seed) {
    const Excursion<double> row(400'000, seed);
    const Buffer<double> factors(row.factors), product(1);
    const Rows rows{1, std::ssize(row.factors)};
    ASSERT_CUDA(rowbench::reduce(factors.get(), product.get(), rows, 1, Times{}));
    EXPECT_EQ(product.read()[0], row.states.back());
    ASSERT_CUDA(rowbench::inclusive_scan(factors.get(), factors.get(), rows, cuda::std::multiplies{}));
    EXPECT_TRUE(same(factors.read(), row.states));
  }
}

TEST_F(Range, GivesARowWithAnInfinityThatMean) {
  for (const int place : {0, 1, 50'000, 99'999}) {
    std::vector<float> items(100'000, 1);
    items[place] = -INFINITY;
    const Buffer<float> in(items), results(2);
    ASSERT_CUDA(
        rowbench::mean_variance(in.get(), results.get(), results.get() + 1, Rows{1, std::ssize(items)}));
    EXPECT_EQ(results.read()[0], -INFINITY);
    EXPECT_TRUE(std::isnan(results.read()[1]));
  }
}

}  // namespace
}  // namespace rowbench::test
