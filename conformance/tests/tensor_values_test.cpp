#include "conformance/verify/tensor_values.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "conformance/verify/view.hpp"

namespace rowbench::suite {
namespace {

TEST(TensorValues, EndInAnItemWhoseRoundingNoMeanCanHide) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const std::int64_t count = std::int64_t{3} << 2 * seed;
    const Array array = the_cpu().allocate_array(Type::f32, count);
    draw_tensor(the_cpu(), array, {"x", "f32", {count}}, {}, seed, {Type::f32, Pattern::ends, Random(seed)});

    const auto view = oracle::View::of(array);
    double others = 0;
    for (std::int64_t i = 0; i < count - 1; ++i) others += std::fabs(view.real(i));
    const double last = view.real(count - 1);
    EXPECT_GT(std::fabs(last), others) << count;
    for (const int narrower_bits : {7, 10}) {
      const double steps = std::ldexp(last, narrower_bits - std::ilogb(last));
      EXPECT_GT(std::fabs(steps - std::round(steps)), 0.3) << last;
    }
  }
}

}  // namespace
}  // namespace rowbench::suite
