// On integers, which wrap, and so are exact in any grouping.
#include <rowbench/recurrence.cuh>

#include "drawn_rows.cuh"
#include "reference/recurrence.hpp"

namespace rowbench::test {
namespace {

using Recurrences = GpuTest;
using Values = std::vector<unsigned>;

/// The reference has no initial state, which is the same as a first step to it.
template <class Drawn, Direction Steps = Direction::forward>
void expect_states_and_gradients() {
  for_trials(25, [](Dice& dice) {
    const Drawn drawn(dice);
    Packing packing = drawn.packing;
    const reference::Rows rows = packing.rows();
    for (int row = 0; Steps == Direction::reverse && row < rows.last; ++row)
      std::reverse(packing.places.begin() + rows.begin(row), packing.places.begin() + rows.end(row));
    const bool has_initial = dice.below(2) == 0;
    const auto draw = [&] { return odd_values<unsigned>(dice, packing.extent); };
    const Values a = draw(), b = draw(), of_h = draw(), before = draw(),
                 initial = odd_values<unsigned>(dice, rows.last);
    const Values factors = packing.pack(a);
    Values h = packing.pack(b), of_a = h, of_b = h, of_initial(rows.last);
    const auto for_each_first = [&](auto visit) {
      for (int row = 0; has_initial && row < rows.last; ++row) {
        if (rows.begin(row) < rows.end(row)) visit(row, rows.begin(row));
      }
    };
    for_each_first([&](int row, int i) { h[i] += factors[i] * initial[row]; });
    reference::recurrence(factors.data(), h.data(), h.data(), rows);
    reference::recurrence_backward(factors.data(), h.data(), packing.pack(of_h).data(), of_a.data(),
                                   of_b.data(), rows);
    for_each_first(
        [&](int row, int i) { of_a[i] = of_b[i] * initial[row], of_initial[row] = of_b[i] * factors[i]; });

    const Shifted in_a(dice, a), in_b(dice, b), in_of_h(dice, of_h), states(dice, initial);
    const Shifted out_h(dice, before), out_of_a(dice, before), out_of_b(dice, before),
        of_states(dice, initial);
    if (has_initial) {
      ASSERT_CUDA(recurrence<Steps>(in_a.get(), in_b.get(), states.get(), out_h.get(), drawn.layout));
      ASSERT_CUDA(recurrence_backward<Steps>(in_a.get(), states.get(), out_h.get(), in_of_h.get(),
                                             out_of_a.get(), out_of_b.get(), of_states.get(), drawn.layout));
      EXPECT_TRUE(same(of_states.read(), of_initial));
    } else {
      ASSERT_CUDA(recurrence<Steps>(in_a.get(), in_b.get(), out_h.get(), drawn.layout));
      ASSERT_CUDA(recurrence_backward<Steps>(in_a.get(), out_h.get(), in_of_h.get(), out_of_a.get(),
                                             out_of_b.get(), drawn.layout));
    }
    EXPECT_TRUE(same(out_h.read(), packing.unpack(h, before)));
    EXPECT_TRUE(same(out_of_a.read(), packing.unpack(of_a, before)));
    EXPECT_TRUE(same(out_of_b.read(), packing.unpack(of_b, before)));
  });
}

TEST_F(Recurrences, OfRows) { expect_states_and_gradients<DrawnRows>(); }
TEST_F(Recurrences, AlongAnAxis) { expect_states_and_gradients<DrawnAxis>(); }
TEST_F(Recurrences, OfVectors) { expect_states_and_gradients<DrawnVectors>(); }

TEST_F(Recurrences, InReverse) {
  expect_states_and_gradients<DrawnRows, Direction::reverse>();
  expect_states_and_gradients<DrawnAxis, Direction::reverse>();
  expect_states_and_gradients<DrawnVectors, Direction::reverse>();
}

TEST_F(Recurrences, AStateOfFloatsIsNotRoundedToTheResultsType) {
  const Buffer<__nv_bfloat16> a(std::vector<__nv_bfloat16>{1, 1}), b(std::vector<__nv_bfloat16>{0, -256}),
      h(2);
  const Buffer<float> initial(std::vector{257.0F});
  ASSERT_CUDA(recurrence(a.get(), b.get(), initial.get(), h.get(), Rows{1, 2}));
  EXPECT_EQ(static_cast<float>(h.read()[1]), 1);
}

}  // namespace
}  // namespace rowbench::test
