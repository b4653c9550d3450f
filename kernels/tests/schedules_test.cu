// How the work is launched depends on the device. A pretended one takes small inputs down every way.
#include <rowbench/scan.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform_reduce.cuh>

#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using detail::DeviceLimits;

class Schedules : public GpuTest {
 protected:
  /// With one SM, blocks queue, and take whole long rows. Without cooperation, launches come in pairs. With
  /// too many SMs, a cooperative launch can be refused.
  template <class Check>
  static void for_each_device(Check check) {
    const DeviceLimits real = DeviceLimits::current();
    for (const auto& [sms, cooperative] :
         Pairs<bool>{{1, true}, {real.sms, true}, {real.sms, false}, {16 * real.sms, true}}) {
      SCOPED_TRACE(testing::Message() << sms << " SMs, cooperative: " << cooperative);
      check(DeviceLimits{real.index, sms, real.l2_bytes, cooperative});
      EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    }
  }

  template <class Check>
  static void for_more_layouts(Check check) {
    for_each_layout(check);
    for_each_slice(check);
    check(Layout(60, 23001));
    check(Layout(1, sized(9'000'001, 900'001)));
  }
};

std::vector<int> any_ints(int count) {
  return random_vector(count, [](unsigned bits) { return static_cast<int>(bits); });
}

TEST_F(Schedules, AllScanAndReduceAlike) {
  for_more_layouts([](const Layout& rows) {
    const std::vector<int> values = any_ints(rows.items());
    const std::vector<int> prefixes = exclusive_on_host(values, rows, 7, Plus{}),
                           sums = reduce_on_host(values, rows, 7, Plus{});
    std::vector<int> around = values;  // Outside the rows the output must stay as it is.
    std::fill(around.begin() + rows.begin(0), around.begin() + rows.begin(rows.count()), -1);
    const Buffer<int> in(values);
    for_each_device([&](const DeviceLimits& device) {
      const Buffer<int> out(around), totals(rows.count());
      const detail::TransformReduction<int, Plus, cuda::std::identity> sum{{}, 7};
      ASSERT_CUDA(detail::scan(in.get(), out.get(), rows, 7, Plus{}, {}, device));
      ASSERT_CUDA(detail::reduce(in.get(), totals.get(), rows, sum, {}, device));
      EXPECT_TRUE(same(out.read(), prefixes));
      EXPECT_TRUE(same(totals.read(), sums));
    });
  });
}

TEST_F(Schedules, AllCanBeCapturedInAGraphThoughACooperativeLaunchIsRefused) {
  const Layout rows(1, sized(9'000'001, 300'001));
  const std::vector<int> values = any_ints(rows.items());
  const Buffer<int> in(values);
  for_each_device([&](const DeviceLimits& device) {
    const Buffer<int> out(rows.items());
    const Graph graph([&](cudaStream_t stream) {
      EXPECT_EQ(detail::scan(in.get(), out.get(), rows, 7, Plus{}, stream, device), cudaSuccess);
    });
    ASSERT_CUDA(graph.launch());
    EXPECT_TRUE(same(out.read(), exclusive_on_host(values, rows, 7, Plus{})));
  });
}

TEST_F(Schedules, AllFindTheFirstOfEqualMaxima) {
  for_more_layouts([](const Layout& rows) {
    const auto values =
        random_vector(rows.items(), [](unsigned bits) { return static_cast<short>(bits % 5000); });
    std::vector<std::int64_t> expected;
    for (int row = 0; row < rows.count(); ++row) {
      const auto begin = values.begin() + rows.begin(row), end = values.begin() + rows.begin(row + 1);
      expected.push_back(begin == end ? -1 : std::max_element(begin, end) - begin);
    }
    const Buffer<short> in(values);
    for_each_device([&](const DeviceLimits& device) {
      const Buffer<std::int64_t> out(rows.count());
      ASSERT_CUDA(detail::reduce(in.get(), out.get(), rows, detail::ArgmaxReduction<short>{}, {}, device));
      EXPECT_TRUE(same(out.read(), expected));
    });
  });
}

TEST_F(Schedules, AllCountASparseSumAlike) {
  for_each_layout([](const Layout& rows) {
    // The left operand has the even columns of each row, and the right one the first half of all.
    std::vector<int> left, right, expected{0};
    for (int row = 0; row < rows.count(); ++row) {
      const int length = rows.begin(row + 1) - rows.begin(row);
      for (int i = 0; i < length; ++i) {
        left.push_back(2 * i);
        right.push_back(i);
      }
      expected.push_back(expected.back() + length + length / 2);
    }
    const Buffer<int> a(left), b(right);
    for_each_device([&](const DeviceLimits& device) {
      const Buffer<int> offsets(expected.size());
      const Buffer<SparseStatus> status(1);
      ASSERT_CUDA(detail::launch_merge(detail::CountingWriter<int>{}, rows, a.get(), rows, b.get(),
                                       offsets.get(), status.get(), {}, device));
      EXPECT_TRUE(same(offsets.read(), expected));
    });
  });
}

}  // namespace
}  // namespace rowbench::test
