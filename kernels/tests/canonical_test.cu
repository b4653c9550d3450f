// The GPU's canonical order against the CPU's, on what the suite lacks.
#include <rowbench/canonical.cuh>
#include <rowbench/host_canonical.hpp>

#include "gpu_test.cuh"
#include "reference/known_answers.hpp"

namespace rowbench::test {
namespace {

using Canonical = GpuTest;

template <class T>
void expect_known(const reference::KnownAnswer& known) {
  const Buffer<T> row(reference::fractions<T>(known.items));
  ASSERT_CUDA(canonical::inclusive_scan(row.get(), row.get(), {1, known.items}));
  EXPECT_EQ(reference::digest_of<T>(row.read()), known.digest<T>());
}

TEST_F(Canonical, MeetsTheStoredDigests) {
  for (const reference::KnownAnswer& known : reference::known_answers) {
    expect_known<float>(known);
    expect_known<double>(known);
  }
}

/// It is not associative, so every other grouping shows, and it could be fused.
struct Damped {
  __host__ __device__ float operator()(float a, float b) const { return rounded(a * 0.999F) + b; }
};

struct Third {
  __host__ __device__ float operator()(float item) const { return item * 0.333F; }
};

TEST_F(Canonical, HasTheBitsOfTheCpuOnAnyDeviceAndSlice) {
  const auto check = [](const Layout& rows) {
    std::vector<int> offsets;
    for (int row = 0; row <= rows.count(); ++row) offsets.push_back(rows.begin(row));
    const Rows on_host(offsets.data(), rows.count(), rows.items());
    const std::vector<float> items = reference::fractions<float>(rows.items());
    std::vector<float> prefixes = items, totals(rows.count());
    host_canonical::exclusive_scan(items.data(), prefixes.data(), on_host, 5.0F, Damped{});
    host_canonical::transform_reduce(items.data(), totals.data(), on_host, 5.0F, Damped{}, Third{});
    for (const int sms : {1, 132}) {
      detail::DeviceLimits device = detail::DeviceLimits::current();
      device.sms = std::min(device.sms, sms);
      const Buffer<float> in(items), out(totals.size());
      const detail::TransformReduction<float, Damped, Third> reduction{{}, 5.0F};
      ASSERT_CUDA(detail::canonical_reduce(in.get(), out.get(), rows, reduction, {}, device));
      ASSERT_CUDA(detail::canonical_scan(in.get(), in.get(), rows, 5.0F, Damped{}, {}, device));
      EXPECT_TRUE(same(out.read(), totals));
      EXPECT_TRUE(same(in.read(), prefixes));
    }
  };
  for_each_layout(check);
  for_each_slice(check);
  check(Layout(
      {1023, 1024, 1025, 32768, 0, 32769, 33, 1 << 20, sized(35'000'001, 3'200'001), 2048, 1'100'000}));
}

TEST_F(Canonical, HasThoseBitsAlongAnAxisInEitherDirectionWithinTheScratchMeasuredForMore) {
  const Axis largest{3, 40'000, 300};
  std::size_t bytes = 0;
  float* const nowhere = nullptr;
  ASSERT_CUDA(canonical::reverse_exclusive_scan(nowhere, nowhere, largest, 5.0F, Damped{},
                                                Execution::measure_scratch_up_to(bytes)));
  const Buffer<std::byte> scratch(bytes);
  for (const Axis& axis : std::vector<Axis>{{1, 2, 2},
                                            {2, 32, 3},
                                            {2, 33, 3},
                                            {3, 1024, 5},
                                            {3, 1025, 5},
                                            {2, 1057, 70},
                                            {1, 32'769, 2},
                                            {1, 33'825, 3},
                                            {1, 1'100'000, 2},
                                            {sized(300, 9), 70, 300},
                                            {2, 1100, sized(15'000, 400)},
                                            {3, 40'000, 1}}) {
    SCOPED_TRACE(testing::Message() << axis.outer << "x" << axis.length << "x" << axis.inner);
    const std::vector<float> items = reference::fractions<float>(axis.packed().items());
    const auto place = [&](std::int64_t i) {
      const std::int64_t row = i / axis.length;
      return (row / axis.inner * axis.length + axis.length - 1 - i % axis.length) * axis.inner +
             row % axis.inner;
    };
    std::vector<float> suffixes = items;
    host_canonical::exclusive_scan_with([&](std::int64_t i) { return items[place(i)]; },
                                        [&](std::int64_t i, float total) { suffixes[place(i)] = total; },
                                        axis.packed(), 5.0F, Damped{});
    const Buffer<float> data(items);
    ASSERT_CUDA(canonical::reverse_exclusive_scan(data.get(), data.get(), axis, 5.0F, Damped{},
                                                  {nullptr, scratch.get(), bytes}));
    EXPECT_TRUE(same(data.read(), suffixes));
  }
}

}  // namespace
}  // namespace rowbench::test
