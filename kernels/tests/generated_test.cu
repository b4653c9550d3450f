// Drawn shapes, offsets and alignments, with an operator that does not commute, against the reference.
#include <rowbench/canonical.cuh>
#include <rowbench/scan.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>

#include "drawn_rows.cuh"
#include "reference/scan.hpp"
#include "reference/sparse_sum.hpp"
#include "reference/transform_reduce.hpp"

namespace rowbench::test {
namespace {

using Generated = GpuTest;
using reference::Scan;

/// `scan(in, out, layout, op)`, in place or not, leaves all but its rows as they were.
template <class T, class Drawn, Scan Kind, bool Backward>
void expect_scans(auto scan) {
  for_trials(30, [&](Dice& dice) {
    const Drawn drawn(dice);
    const bool in_place = dice.below(2) == 0;
    const std::vector<T> items = odd_values<T>(dice, drawn.packing.extent),
                         before = in_place ? items : odd_values<T>(dice, items.size());
    std::vector<T> packed = drawn.packing.pack(items);
    constexpr auto answer =
        Backward ? reference::reverse_scan<Kind, T, Chain<T>> : reference::scan<Kind, T, Chain<T>>;
    answer(packed.data(), packed.data(), drawn.packing.rows(), {});
    const Shifted<T> in(dice, items), out(dice, before);
    ASSERT_CUDA(scan(in_place ? out.get() : in.get(), out.get(), drawn.layout, Chain<T>{}));
    EXPECT_TRUE(same(out.read(), drawn.packing.unpack(packed, before)));
  });
}

template <class T, class Drawn>
void expect_forward_scans() {
  expect_scans<T, Drawn, Scan::inclusive, false>(
      [](auto... all) { return rowbench::inclusive_scan(all...); });
}

template <class T, class Drawn>
void expect_backward_scans() {
  expect_scans<T, Drawn, Scan::exclusive, true>([](T* in, T* out, const auto& layout, Chain<T> op) {
    return reverse_exclusive_scan(in, out, layout, T{1}, op);
  });
}

/// `reduce(in, out, layout)` gives what `answer(in, out, rows)` does.
template <class T, class Drawn, class Result = T>
void expect_totals(auto reduce, auto answer) {
  for_trials(30, [&](Dice& dice) {
    const Drawn drawn(dice);
    const std::vector<T> items = odd_values<T>(dice, drawn.packing.extent);
    std::vector<Result> totals = odd_values<Result>(dice, drawn.packing.rows().last);
    const Shifted<T> in(dice, items);
    const Shifted<Result> out(dice, totals);
    answer(drawn.packing.pack(items).data(), totals.data(), drawn.packing.rows());
    ASSERT_CUDA(reduce(in.get(), out.get(), drawn.layout));
    EXPECT_TRUE(same(out.read(), totals));
  });
}

template <class T, class Drawn, bool IsCanonical = false>
void expect_reductions() {
  expect_totals<T, Drawn>(
      [](auto... all) {
        if constexpr (IsCanonical) {
          return canonical::reduce(all..., T{1}, Chain<T>{});
        } else {
          return rowbench::reduce(all..., T{1}, Chain<T>{});
        }
      },
      [](auto... all) { reference::reduce(all..., Chain<T>{}); });
}

TEST_F(Generated, ScansOfRows) {
  expect_forward_scans<std::uint16_t, DrawnRows>();
  expect_backward_scans<std::uint64_t, DrawnRows>();
}

TEST_F(Generated, ScansAlongAnAxis) {
  expect_forward_scans<unsigned, DrawnAxis>();
  expect_backward_scans<std::uint16_t, DrawnAxis>();
}

TEST_F(Generated, ScansOfVectors) {
  expect_forward_scans<unsigned, DrawnVectors>();
  expect_backward_scans<std::uint16_t, DrawnVectors>();
}

TEST_F(Generated, ReductionsOfVectors) {
  expect_reductions<std::uint64_t, DrawnVectors>();
  expect_totals<std::int8_t, DrawnVectors, std::int64_t>([](auto... all) { return rowbench::argmax(all...); },
                                                         reference::argmax<std::int8_t>);
}

TEST_F(Generated, ScansOfPitchedRows) { expect_forward_scans<unsigned, DrawnPitchedRows>(); }

TEST_F(Generated, ScansOfMarkedRows) {
  expect_forward_scans<unsigned, DrawnMarks<false>>();
  expect_backward_scans<unsigned, DrawnMarks<true>>();
}

TEST_F(Generated, ScansInTheCanonicalOrder) {
  const auto scan = [](auto... all) { return canonical::inclusive_scan(all...); };
  expect_scans<unsigned, DrawnRows, Scan::inclusive, false>(scan);
  expect_scans<unsigned, DrawnAxis, Scan::inclusive, false>(scan);
  expect_scans<unsigned, DrawnPitchedRows, Scan::inclusive, true>(
      [](auto... all) { return canonical::reverse_inclusive_scan(all...); });
}

TEST_F(Generated, Reductions) {
  expect_reductions<unsigned, DrawnRows>();
  expect_reductions<unsigned, DrawnAxis>();
  expect_reductions<std::uint64_t, DrawnPitchedRows>();
}

TEST_F(Generated, ReductionsOfAnAxisThatOutgrowsL2) {
  using T = std::uint16_t;
  const auto within_the_bound = [](T* in, T* out, const Axis& axis) {
    const auto run = [&](const Execution& execution) {
      const detail::TransformReduction<T, Chain<T>, cuda::std::identity> chain{{}, 1};
      return detail::reduce(in, out, axis, chain, execution, device_with_tiny_l2());
    };
    std::size_t bytes = 0;
    EXPECT_EQ(run(Execution::measure_scratch_up_to(bytes)), cudaSuccess);
    const Buffer<char> scratch(bytes);
    const cudaError_t status = run({nullptr, scratch.get(), bytes});
    return status != cudaSuccess ? status : cudaDeviceSynchronize();
  };
  expect_totals<T, DrawnAxis>(within_the_bound, [](auto... all) { reference::reduce(all..., Chain<T>{}); });
}

TEST_F(Generated, ReductionsInTheCanonicalOrder) {
  expect_reductions<unsigned, DrawnRows, true>();
  expect_reductions<unsigned, DrawnAxis, true>();
}

TEST_F(Generated, ReductionsThatCommute) {
  expect_totals<unsigned, DrawnRows>([](auto... all) { return rowbench::reduce(all..., 0U); },
                                     [](auto... all) { reference::reduce(all..., reference::add); });
  const auto argmax = [](auto... all) { return rowbench::argmax(all...); };
  expect_totals<std::int8_t, DrawnRows, std::int64_t>(argmax, reference::argmax<std::int8_t>);
  expect_totals<std::int8_t, DrawnAxis, std::int64_t>(argmax, reference::argmax<std::int8_t>);
}

TEST_F(Generated, Transforms) {
  for_trials(30, [](Dice& dice) {
    const int count = dice.size(most_drawn_items);
    const auto left = odd_values<std::uint16_t>(dice, count);
    auto right = odd_values<unsigned>(dice, count);
    const Shifted a(dice, left);
    const Shifted b(dice, right), out(dice, right);
    ASSERT_CUDA(rowbench::transform(thrust::make_zip_iterator(a.get(), b.get()), out.get(), count,
                                    Chain<unsigned>{}));
    std::transform(left.begin(), left.end(), right.begin(), right.begin(), Chain<unsigned>{});
    EXPECT_TRUE(same(out.read(), right));
  });
}

/// Its columns rise by `least_step` or more, in runs that lie far from the other operand's, or among them.
struct DrawnOperand {
  DrawnOperand(Dice& dice, const std::vector<int>& lengths, int least_step)
      : rows(dice, lengths),
        columns(rows.packing.places.size()),
        values(odd_values<unsigned>(dice, columns.size())) {
    const int spread = 1 + dice.size(6), rarity = 2 + dice.size(100'000);
    const reference::Rows packed = rows.packing.rows();
    for (int row = 0; row < packed.last; ++row) {
      for (int i = packed.begin(row), column = 0; i < packed.end(row); ++i)
        columns[i] = column += least_step + dice.below(dice.below(rarity) == 0 ? 3000 : spread);
    }
  }

  reference::SparseInput<unsigned> packed() const {
    return {rows.packing.rows(), columns.data(), values.data()};
  }
  template <class T>
  std::vector<T> placed(const std::vector<T>& array) const {
    return rows.packing.unpack(array, std::vector<T>(rows.packing.extent));
  }

  DrawnRows rows;
  std::vector<int> columns;
  std::vector<unsigned> values;
};

template <Columns Order>
void expect_sparse_sums() {
  for_trials(40, [](Dice& dice) {
    const std::vector<int> lengths = dice.lengths(most_drawn_items >> (1 + dice.below(8)));
    std::vector<int> others = lengths;
    if (dice.below(2) == 0)
      std::rotate(others.begin(), others.begin() + dice.below(others.size()), others.end());
    const int least_step = Order == Columns::increasing ? 1 : 0;
    const DrawnOperand a(dice, lengths, least_step), b(dice, others, least_step);
    std::vector<int> offsets(lengths.size() + 1), columns(a.columns.size() + b.columns.size());
    std::vector<unsigned> values(columns.size());
    const Shifted out_offsets(dice, offsets), out_columns(dice, columns);
    const Shifted a_columns(dice, a.placed(a.columns)), b_columns(dice, b.placed(b.columns));
    const Shifted a_values(dice, a.placed(a.values)), b_values(dice, b.placed(b.values)),
        out_values(dice, values);
    const Buffer<SparseStatus> status(1);
    ASSERT_CUDA(sparse_sum<Order>(
        SparseRows<int, unsigned>{a.rows.layout, a_columns.get(), a_values.get()},
        SparseRows<int, unsigned>{b.rows.layout, b_columns.get(), b_values.get()}, out_offsets.get(),
        SparseBuffers{out_columns.get(), out_values.get(), std::ssize(columns)}, status.get()));
    reference::sparse_sum<unsigned>(a.packed(), b.packed(), {offsets.data(), columns.data(), values.data()});
    EXPECT_TRUE(same(out_offsets.read(), offsets));
    EXPECT_TRUE(same(out_columns.read(), columns));
    EXPECT_TRUE(same(out_values.read(), values));
    const SparseStatus reported = status.read()[0];
    EXPECT_EQ(reported.count, offsets.back());
    EXPECT_FALSE(reported.unsorted || reported.exceeds_capacity || reported.exceeds_offsets);
  });
}

TEST_F(Generated, SparseSums) {
  expect_sparse_sums<Columns::increasing>();
  expect_sparse_sums<Columns::repeating>();
}

}  // namespace
}  // namespace rowbench::test
