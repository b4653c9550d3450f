#include <thrust/iterator/transform_output_iterator.h>

#include <rowbench/transform_rows.cuh>

#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using cuda::std::tuple;
using TransformRows = GpuTest;

struct Mix {
  __host__ __device__ unsigned operator()(std::int64_t row, std::int64_t column, unsigned x) const {
    return static_cast<unsigned>(row * 1000003 + column * 7) ^ x;
  }
};

std::vector<unsigned> mixed(std::vector<unsigned> values, const Layout& rows) {
  for (int row = 0; row < rows.count(); ++row) {
    for (int i = rows.begin(row); i < rows.begin(row + 1); ++i)
      values[i] = Mix{}(row, i - rows.begin(row), values[i]);
  }
  return values;
}

TEST_F(TransformRows, GivesEachItemItsRowAndColumnInPlace) {
  const auto check = [](const Layout& rows) {
    const std::vector<unsigned> values = random_vector(rows.items(), [](unsigned bits) { return bits; });
    const Buffer<unsigned> items(values);
    ASSERT_CUDA(transform_rows(items.get(), items.get(), rows, Mix{}));
    EXPECT_TRUE(same(items.read(), mixed(values, rows)));
  };
  for_each_layout(check);
  for_each_slice(check);
  // Rows of one item and of none; long rows that one block takes whole; more tiles than run at once.
  check(Layout(50000, 1));
  check(Layout(9, 0));
  check(Layout(sized(4000, 100), 11000));
  check(Layout(random_vector(
      sized(300000, 20000), [](unsigned bits) { return static_cast<int>(bits % 3 == 0 ? 0 : bits % 150); })));
}

struct Negate {
  __device__ unsigned operator()(unsigned x) const { return 0 - x; }
};

TEST_F(TransformRows, WritesThroughAnyIterator) {
  for_each_layout([](const Layout& rows) {
    std::vector<unsigned> values = random_vector(rows.items(), [](unsigned bits) { return bits; });
    const Buffer<unsigned> in(values), out(rows.items());
    ASSERT_CUDA(
        transform_rows(in.get(), thrust::make_transform_output_iterator(out.get(), Negate{}), rows, Mix{}));
    for (unsigned& value : values = mixed(values, rows)) value = 0 - value;
    EXPECT_TRUE(same(out.read(), values));
  });
}

struct Place {
  __device__ tuple<int, std::int64_t> operator()(std::int64_t row, std::int64_t column, char a,
                                                 double b) const {
    return {static_cast<int>(100 * row + a), column + static_cast<std::int64_t>(b)};
  }
};

TEST_F(TransformRows, TakesSeveralInputsAndOutputs) {
  const Layout rows(std::vector{2, 0, 3});
  const Buffer<char> a({1, 2, 3, 4, 5});
  const Buffer<double> b({10, 20, 30, 40, 50});
  const Buffer<int> x(5);
  const Buffer<std::int64_t> y(5);
  ASSERT_CUDA(transform_rows(thrust::make_zip_iterator(a.get(), b.get()),
                             thrust::make_zip_iterator(x.get(), y.get()), rows, Place{}));
  EXPECT_TRUE(same(x.read(), {1, 2, 203, 204, 205}));
  EXPECT_TRUE(same(y.read(), {10, 21, 30, 41, 52}));
}

}  // namespace
}  // namespace rowbench::test
