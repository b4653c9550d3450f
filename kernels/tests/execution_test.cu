// Scratch, streams, graphs and threads.
#include <thread>

#include <rowbench/scan.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform_reduce.cuh>

#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

/// Whole numbers, so that sums are exact.
std::vector<float> digits(int count, unsigned seed) {
  return random_vector(
      count, [](unsigned bits) { return static_cast<float>(bits % 10); }, seed);
}

TEST(Scratch, IsUnderOnePercentOfALargeInput) {
  constexpr std::int64_t items = 1 << 28;
  float* const values = nullptr;
  const int columns = 0;
  std::size_t bytes = 0;
  for (const Rows rows : {Rows{1, items}, Rows{16, items / 16}, Rows{&columns, items / 16, items}}) {
    ASSERT_CUDA(inclusive_scan(values, values, rows, Plus{}, Execution::measure_scratch(bytes)));
    EXPECT_GT(bytes, 0);
    EXPECT_LT(bytes, items * sizeof(float) / 100);
    const SparseRows<int, float> operand{rows, &columns, values};
    ASSERT_CUDA(sparse_sum(operand, operand, {}, SparseBuffers<int, float>{}, nullptr, Plus{},
                           Execution::measure_scratch(bytes)));
    EXPECT_LT(bytes, 2 * items * 8 / 100);
  }
  ASSERT_CUDA(
      inclusive_scan(values, values, Rows{items / 1000, 1000}, Plus{}, Execution::measure_scratch(bytes)));
  EXPECT_EQ(bytes, 0);
}

struct KeepLeft {
  __device__ auto operator()(const auto& left, const auto&) const { return left; }
};

/// A width that a tile has no room for would not compile.
TEST(Scratch, CanBeMeasuredForASparseSumOfWideValues) {
  using Wide = cuda::std::array<int, 50>;
  const SparseVector<int, Wide> operand{nullptr, nullptr, 1000};
  std::size_t bytes = 0;
  ASSERT_CUDA(sparse_sum(operand, operand, SparseBuffers<int, Wide>{}, nullptr, KeepLeft{},
                         Execution::measure_scratch(bytes)));
  EXPECT_GT(bytes, 0);
}

TEST(Scratch, CanBeMeasuredForAllSmallerInputs) {
  float* const values = nullptr;
  const std::int64_t offsets = 0;
  const auto scan = [&](const Rows& rows, const Execution& execution) {
    return inclusive_scan(values, values, rows, Plus{}, execution);
  };
  const auto sum = [&](const Rows& rows, const Execution& execution) {
    return rowbench::reduce(values, values, rows, 0.0F, Plus{}, execution);
  };
  const auto check = [&](auto call) {
    std::size_t bound = 0, bytes = 0;
    ASSERT_CUDA(call(Rows{2000, 20000}, Execution::measure_scratch_up_to(bound)));
    EXPECT_LT(bound, 2000 * 20000 * sizeof(float) / 100);
    for (const Rows rows : {Rows{1000, 20000}, Rows{1, 40'000'000}, Rows{3, 900'000}, Rows{2000, 10500},
                            Rows{&offsets, 2000, 40'000'000}, Rows{&offsets, 90, 2'000'000}}) {
      ASSERT_CUDA(call(rows, Execution::measure_scratch(bytes)));
      EXPECT_LE(bytes, bound) << rows.count() << " rows, " << rows.items() << " items";
    }
  };
  check(scan);
  check(sum);
}

TEST(Arguments, AreRefusedBeforeAnythingRuns) {
  float* const values = nullptr;
  char scratch = 0;
  EXPECT_EQ(inclusive_scan(values, values, Rows{-1, 5}), cudaErrorInvalidValue);
  EXPECT_EQ(inclusive_scan(values, values, Rows{1, std::int64_t{1} << 60}), cudaErrorInvalidValue);
  EXPECT_EQ(inclusive_scan(values, values, Rows{1, 1000000}, Plus{}, {nullptr, &scratch, 1}),
            cudaErrorInvalidValue);
}

using Calls = GpuTest;

TEST_F(Calls, TakeDirtyScratchAtAnyAddress) {
  for_each_layout([](const Layout& rows) {
    const Buffer<float> in(rows.items()), out(rows.items());
    std::size_t bytes = 0;
    ASSERT_CUDA(inclusive_scan(in.get(), out.get(), rows, Plus{}, Execution::measure_scratch(bytes)));
    const Buffer<char> scratch(bytes + 1);
    for (const unsigned seed : {1, 2}) {
      in.write(digits(rows.items(), seed));
      ASSERT_CUDA(inclusive_scan(in.get(), out.get(), rows, Plus{}, {nullptr, scratch.get() + 1, bytes}));
      EXPECT_TRUE(same(out.read(), inclusive_on_host(digits(rows.items(), seed), rows, Plus{})));
    }
  });
}

TEST_F(Calls, ReplayFromAGraphOnNewInputs) {
  const auto check = [](const Layout& rows) {
    const Buffer<float> in(rows.items()), out(rows.items()), totals(rows.count());
    const Graph graph([&](cudaStream_t stream) {
      EXPECT_EQ(inclusive_scan(in.get(), out.get(), rows, Plus{}, stream), cudaSuccess);
      EXPECT_EQ(rowbench::reduce(in.get(), totals.get(), rows, 0.0F, Plus{}, stream), cudaSuccess);
    });
    for (const unsigned seed : {1, 2, 3}) {
      const std::vector<float> values = digits(rows.items(), seed);
      in.write(values);
      ASSERT_CUDA(graph.launch());
      EXPECT_TRUE(same(out.read(), inclusive_on_host(values, rows, Plus{})));
      EXPECT_TRUE(same(totals.read(), reduce_on_host(values, rows, 0.0F, Plus{})));
    }
  };
  for_each_layout(check);
}

TEST_F(Calls, GiveTheSameBitsFromManyThreadsAtOnce) {
  const Layout rows(2, sized(9'000'001, 90'001));  // On a GPU, rows reach the carry tree's third level.
  const Buffer<float> in(std::vector<float>(rows.items(), 0.1F)), alone(rows.items());
  ASSERT_CUDA(inclusive_scan(in.get(), alone.get(), rows));
  const std::vector<float> expected = alone.read();
  EXPECT_NEAR(expected.back(), 0.1 * rows.begin(1), 1);

  std::vector<std::jthread> threads;
  for (int shift = 0; shift < 4; ++shift) {
    threads.emplace_back([&, shift] {
      const Stream stream;
      const Buffer<float> out(rows.items() + shift);
      for (int round = 0; round < sized(50, 3); ++round)
        ASSERT_CUDA(inclusive_scan(in.get(), out.get() + shift, rows, Plus{}, stream.get()));
      const std::vector<float> result = out.read();
      EXPECT_TRUE(same({result.begin() + shift, result.end()}, expected));
    });
  }
}

}  // namespace
}  // namespace rowbench::test
