// Sizes past 2^31 and 2^32, with generated inputs and closed-form answers that are checked on the GPU.
#include <thrust/iterator/counting_iterator.h>

#include <rowbench/scan.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>

#include "../baselines/tabulate.cuh"
#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using Huge = GpuTest;
using Index = std::uint64_t;

constexpr Index items = (Index{1} << 32) + 12345;

struct Tally {
  unsigned long long wrong = 0;
  unsigned long long last_seen = 0;
};

/// Row r of the items 0, 1, 2, ... holds r * columns and up.
struct ExpectPrefixSums {
  Index columns;
  Tally* tally;

  __device__ void operator()(std::int64_t i, Index sum) const {
    const Index column = i % columns, first = i - column;
    const Index triangle = column % 2 == 0 ? column / 2 * (column + 1) : (column + 1) / 2 * column;
    if (sum != first * (column + 1) + triangle) atomicAdd(&tally->wrong, 1);
    if (i == items - 1) tally->last_seen = 1;
  }
};

TEST_F(Huge, ScansOneRowAndRowsOfOne) {
  for (const Index columns : {items, Index{1}}) {
    const Buffer<Tally> tally(std::vector<Tally>(1));
    const auto out = baselines::make_tabulate_output_iterator(ExpectPrefixSums{columns, tally.get()});
    ASSERT_CUDA(inclusive_scan(thrust::counting_iterator<Index>(0), out, Rows(items / columns, columns)));
    EXPECT_EQ(tally.read()[0].wrong, 0);
    EXPECT_EQ(tally.read()[0].last_seen, 1);
  }
}

struct OneAtTheEnd {
  __device__ std::uint8_t operator()(Index i) const { return i == items - 2 ? 2 : 1; }
};

TEST_F(Huge, TransformsAndReducesRealMemory) {
  std::size_t free = 0, total = 0;
  ASSERT_CUDA(cudaMemGetInfo(&free, &total));
  if (free < items + (1 << 28)) GTEST_SKIP() << "needs 4.3 GiB of GPU memory";
  const Buffer<std::uint8_t> bytes(items);
  ASSERT_CUDA(rowbench::transform(thrust::counting_iterator<Index>(0), bytes.get(), items, OneAtTheEnd{}));

  const Buffer<std::int64_t> offsets({0, 5, 5, items}), out(3);
  const Rows rows{offsets.get(), 3, items};
  ASSERT_CUDA(rowbench::reduce(bytes.get(), out.get(), rows, std::int64_t{0}));
  EXPECT_TRUE(same(out.read(), {5, 0, items - 4}));
  ASSERT_CUDA(argmax(bytes.get(), out.get(), rows));
  EXPECT_TRUE(same(out.read(), {0, -1, items - 7}));
}

}  // namespace
}  // namespace rowbench::test
