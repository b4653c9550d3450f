// Any value type and any associative operator.
#include <rowbench/scan.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>

#include "gpu_test.cuh"
#include "maps.cuh"

namespace rowbench::test {
namespace {

using Operator = GpuTest;

template <class T>
class Order : public GpuTest {};
using Maps = testing::Types<Map<std::uint8_t, 2>, Map<std::uint8_t, 3>, Map<unsigned, 8>>;
TYPED_TEST_SUITE(Order, Maps);

TYPED_TEST(Order, IsKeptForValuesOfAnySize) {
  using T = TypeParam;
  for_each_layout([](const Layout& rows) {
    const std::vector<T> values = random_vector(rows.items(), [](unsigned bits) { return T(bits); });
    const Buffer<T> in(values), out(values.size()), totals(rows.count());
    const T init(0x1234567);
    ASSERT_CUDA(inclusive_scan(in.get(), out.get(), rows, Compose{}));
    EXPECT_TRUE(same(out.read(), inclusive_on_host(values, rows, Compose{})));
    ASSERT_CUDA(rowbench::reduce(in.get(), totals.get(), rows, init, Compose{}));
    EXPECT_TRUE(same(totals.read(), reduce_on_host(values, rows, init, Compose{})));
    ASSERT_CUDA(exclusive_scan(in.get(), in.get(), rows, init, Compose{}));
    EXPECT_TRUE(same(in.read(), exclusive_on_host(values, rows, init, Compose{})));
  });
}

TEST_F(Operator, IsKeptInOrderThroughTheThirdLevelOfTheCarryTree) {
  using T = Map<unsigned, 8>;  // Some 1,300 fill a tile.
  const Layout rows({5, 1'300'000, 3'000'000});
  const std::vector<T> values = random_vector(rows.items(), [](unsigned bits) { return T(bits); });
  const Buffer<T> items(values);
  ASSERT_CUDA(inclusive_scan(items.get(), items.get(), rows, Compose{}));
  EXPECT_TRUE(same(items.read(), inclusive_on_host(values, rows, Compose{})));
}

/// Items `first` to `last`, all of one row. The initial value has `first` < 0.
struct Range {
  int first, last, row, seal;
};
constexpr int sealed = 0x5ea1ed;

/// Counts every call that does not join two neighbouring ranges of one row.
struct Join {
  int* misuses;

  __device__ Range operator()(const Range& a, const Range& b) const {
    const bool follows_init = a.first < 0 && a.last < 0;
    if (a.seal != sealed || b.seal != sealed || b.first < 0 ||
        !(follows_init || (a.last + 1 == b.first && a.row == b.row))) {
      atomicAdd(misuses, 1);
    }
    return {a.first, b.last, b.row, sealed};
  }
};

struct Inspect {
  int* misuses;

  __device__ Range operator()(const Range& item) const {
    if (item.seal != sealed || item.first != item.last) atomicAdd(misuses, 1);
    return item;
  }
};

TEST_F(Operator, SeesOnlyNeighbouringRealValues) {
  for_each_layout([](const Layout& rows) {
    std::vector<Range> items;
    for (int row = 0; row < rows.count(); ++row) {
      for (int i = rows.begin(row); i < rows.begin(row + 1); ++i) items.push_back({i, i, row, sealed});
    }
    const Buffer<Range> in(items), out(items.size() + rows.count());
    const Buffer<int> misuses(std::vector{0});
    const Range init{-1, -1, -1, sealed};
    ASSERT_CUDA(inclusive_scan(in.get(), out.get(), rows, Join{misuses.get()}));
    ASSERT_CUDA(exclusive_scan(in.get(), out.get(), rows, init, Join{misuses.get()}));
    ASSERT_CUDA(rowbench::transform_reduce(in.get(), out.get(), rows, init, Join{misuses.get()},
                                           Inspect{misuses.get()}));
    ASSERT_CUDA(rowbench::transform(in.get(), out.get(), rows.items(), Inspect{misuses.get()}));
    EXPECT_EQ(misuses.read()[0], 0);
  });
}

TEST_F(Operator, SeesOnlyTheEntriesOfOneColumn) {
  for_each_layout([](const Layout& rows) {
    // Column i has entry 2i in the left operand, and 2i + 1 in the right.
    std::vector<int> indices;
    std::vector<Range> left, right;
    for (int i = 0; i < rows.items(); ++i) {
      indices.push_back(i);
      left.push_back({2 * i, 2 * i, i, sealed});
      right.push_back({2 * i + 1, 2 * i + 1, i, sealed});
    }
    const Buffer<int> columns(indices), out_columns(rows.items()), misuses(std::vector{0});
    const Buffer<Range> a_values(left), b_values(right), out_values(rows.items());
    const Buffer<SparseStatus> status(1);
    const SparseRows<int, Range> a{rows, columns.get(), a_values.get()},
        b{rows, columns.get(), b_values.get()};
    const SparseBuffers<int, Range> result{out_columns.get(), out_values.get(), rows.items()};
    ASSERT_CUDA(sparse_sum(a, b, {}, result, status.get(), Join{misuses.get()}));
    ASSERT_CUDA(sparse_sum<Columns::repeating>(a, b, {}, result, status.get(), Join{misuses.get()}));
    EXPECT_EQ(misuses.read()[0], 0);
    EXPECT_EQ(out_values.read().back().last, 2 * rows.items() - 1);
  });
}

}  // namespace
}  // namespace rowbench::test
