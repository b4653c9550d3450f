#include <map>

#include <rowbench/sparse_sum.cuh>
#include <rowbench/validate_rows.cuh>

#include "gpu_test.cuh"

namespace rowbench::test {
namespace {

using Sparse = GpuTest;
using Column = std::int64_t;

/// Associative, and not commutative: the low half of the left value, and the high half of the right.
struct Splice {
  __host__ __device__ unsigned operator()(unsigned a, unsigned b) const {
    return (a & 0xffff) | (b & 0xffff0000);
  }
};

/// Columns are past 2^32, and rise by `least_step` or one more.
struct Operand {
  Operand(const Layout& layout, int least_step, unsigned seed)
      : rows(layout),
        columns(random_vector(
            layout.items(),
            [=, column = Column{1} << 40](unsigned bits) mutable { return column += least_step + bits % 2; },
            seed)),
        values(random_vector(
            layout.items(), [](unsigned bits) { return bits; }, seed)),
        device_columns(columns),
        device_values(values) {}

  SparseRows<Column, unsigned> get() const { return {rows, device_columns.get(), device_values.get()}; }

  const Layout& rows;
  std::vector<Column> columns;
  std::vector<unsigned> values;
  Buffer<Column> device_columns;
  Buffer<unsigned> device_values;
};

struct Expected {
  std::vector<std::int64_t> offsets{0};
  std::vector<Column> columns;
  std::vector<unsigned> values;

  Expected(const Operand& a, const Operand& b) {
    for (int row = 0; row < a.rows.count(); ++row) {
      std::map<Column, unsigned> entries;
      for (const Operand* operand : {&a, &b}) {
        for (int i = operand->rows.begin(row); i < operand->rows.begin(row + 1); ++i) {
          const auto [entry, is_new] = entries.emplace(operand->columns[i], operand->values[i]);
          if (!is_new) entry->second = Splice{}(entry->second, operand->values[i]);
        }
      }
      for (const auto& [column, value] : entries) {
        columns.push_back(column);
        values.push_back(value);
      }
      offsets.push_back(columns.size());
    }
  }
};

/// Into buffers that are `missing` entries too short, with one entry to spare that must stay as it is.
template <Columns Order>
void expect_sum(const Layout& rows, std::int64_t missing) {
  const int least_step = Order == Columns::increasing ? 1 : 0;
  const Operand a(rows, least_step, 1), b(rows, least_step, 2);
  Expected expected(a, b);
  const std::int64_t count = expected.offsets.back(), capacity = std::max<std::int64_t>(count - missing, 0);
  const Buffer<std::int64_t> offsets(rows.count() + 1), counted_offsets(rows.count() + 1);
  const Buffer<Column> columns(capacity + 1);
  const Buffer<unsigned> values(capacity + 1);
  const Buffer<SparseStatus> status(2);
  ASSERT_CUDA(sparse_sum<Order>(a.get(), b.get(), offsets.get(),
                                SparseBuffers{columns.get(), values.get(), capacity}, status.get(),
                                Splice{}));
  ASSERT_CUDA(sparse_sum_count(a.get(), b.get(), counted_offsets.get(), status.get() + 1));

  expected.columns.resize(capacity);
  expected.columns.push_back(static_cast<Column>(0xa5a5a5a5a5a5a5a5));
  expected.values.resize(capacity);
  expected.values.push_back(0xa5a5a5a5);
  EXPECT_TRUE(same(columns.read(), expected.columns));
  EXPECT_TRUE(same(values.read(), expected.values));
  EXPECT_TRUE(same(offsets.read(), expected.offsets));
  EXPECT_TRUE(same(counted_offsets.read(), expected.offsets));
  const std::vector<SparseStatus> reported = status.read();
  EXPECT_EQ(reported[0].count, count);
  EXPECT_EQ(reported[0].exceeds_capacity, missing > 0);
  EXPECT_FALSE(reported[0].exceeds_offsets);
  EXPECT_EQ(reported[1].count, count);
  EXPECT_FALSE(reported[0].unsorted || reported[1].unsorted);
}

TEST_F(Sparse, FlagsOneColumnOutOfOrderAnywhere) {
  std::mt19937 random(1);
  for (const auto& [count, length] :
       Pairs<int>{{1, 2}, {3000, 7}, {5, 20011}, {2, sized(3'000'000, 40'000)}}) {
    const Layout rows(count, length);
    const Operand a(rows, 1, 1), b(rows, 1, 2);
    const Buffer<Column> columns(2 * rows.items());
    const Buffer<unsigned> values(2 * rows.items());
    const Buffer<SparseStatus> status(3);
    const SparseBuffers result{columns.get(), values.get(), 2 * rows.items()};
    for (int trial = 0; trial < sized(40, 16); ++trial) {
      const Operand& spoilt = trial % 2 == 0 ? a : b;
      const int at = rows.begin(random() % count) + 1 + random() % (length - 1);
      const Column fall = trial % 4 < 2 ? 0 : 1 << random() % 20, column = spoilt.columns[at - 1] - fall;
      ASSERT_CUDA(cudaMemcpy(spoilt.device_columns.get() + at, &column, sizeof column, cudaMemcpyDefault));
      ASSERT_CUDA(sparse_sum(a.get(), b.get(), {}, result, status.get(), Splice{}));
      ASSERT_CUDA(sparse_sum<Columns::repeating>(a.get(), b.get(), {}, result, status.get() + 1, Splice{}));
      ASSERT_CUDA(sparse_sum_count(a.get(), b.get(), {}, status.get() + 2));
      const std::vector<SparseStatus> reported = status.read();
      EXPECT_TRUE(reported[0].unsorted) << at;
      EXPECT_EQ(reported[1].unsorted, fall > 0) << at;
      EXPECT_EQ(reported[2].unsorted, fall > 0) << at;
      ASSERT_CUDA(cudaMemcpy(spoilt.device_columns.get() + at, &spoilt.columns[at], sizeof column,
                             cudaMemcpyDefault));
    }
  }
}

TEST_F(Sparse, SubtractsTheEntriesThatOnlyTheRightOperandHas) {
  const Buffer<int> left({0, 2}), right({1, 2, 2}), columns(3);
  const Buffer<float> a({1, 2}), b({10, 20, 40}), values(3);
  const Buffer<SparseStatus> status(1);
  ASSERT_CUDA(sparse_sum<Columns::repeating>(
      SparseVector{left.get(), a.get(), 2}, SparseVector{right.get(), b.get(), 3},
      SparseBuffers{columns.get(), values.get(), 3}, status.get(), cuda::std::minus{}));
  EXPECT_TRUE(same(values.read(), {1, -10, -58}));
}

TEST_F(Sparse, CombinesInOrderWithWideIndices) {
  for_each_layout([](const Layout& rows) {
    expect_sum<Columns::increasing>(rows, 0);
    expect_sum<Columns::repeating>(rows, 0);
  });
}

TEST_F(Sparse, AddsSlices) {
  for_each_slice([](const Layout& rows) {
    expect_sum<Columns::increasing>(rows, 0);
    expect_sum<Columns::repeating>(rows, 0);
  });
}

TEST_F(Sparse, ReportsBuffersThatAreTooShortAndStaysInsideThem) {
  for (const int missing : {1, 9000, 1000000}) {
    expect_sum<Columns::increasing>(Layout(3, 9000), missing);
    expect_sum<Columns::repeating>(Layout(3, 9000), missing);
  }
}

TEST_F(Sparse, ReportsACountBeyondItsOffsetType) {
  // 2^30 rows whose operands have one entry each, at different columns, give 2^31 entries.
  constexpr std::int64_t rows = 1 << 30;
  std::size_t free = 0, total = 0;
  ASSERT_CUDA(cudaMemGetInfo(&free, &total));
  if (free < 13 * static_cast<std::size_t>(rows)) GTEST_SKIP() << "needs 13 GiB of GPU memory";
  const Buffer<int> left(rows), right(rows), offsets(rows + 1);
  ASSERT_CUDA(cudaMemset(right.get(), 0, rows * sizeof(int)));
  const SparseRows<int, float> a{Rows{rows, 1}, left.get(), nullptr}, b{Rows{rows, 1}, right.get(), nullptr};
  const Buffer<SparseStatus> status(2);
  ASSERT_CUDA(sparse_sum_count(a, b, offsets.get(), status.get()));
  ASSERT_CUDA(sparse_sum_count(a, b, reinterpret_cast<unsigned*>(offsets.get()), status.get() + 1));
  EXPECT_EQ(status.read()[0].count, 2 * rows);
  EXPECT_TRUE(status.read()[0].exceeds_offsets);
  EXPECT_FALSE(status.read()[1].exceeds_offsets);
}

TEST_F(Sparse, RefusesOperandsOfDifferentRowCounts) {
  const SparseRows<int, float> a{Rows{2, 0}, nullptr, nullptr}, b{Rows{3, 0}, nullptr, nullptr};
  const Buffer<SparseStatus> status(1);
  EXPECT_EQ(sparse_sum_count(a, b, {}, status.get()), cudaErrorInvalidValue);
}

/// The first row with bad offsets, the first unsorted, the first with a repeat, and the first invalid.
std::vector<std::int64_t> faults_of(const std::vector<int>& offsets, const std::vector<int>& columns,
                                    OffsetCoverage coverage = OffsetCoverage::whole) {
  const Buffer<int> device_offsets(offsets), device_columns(columns);
  const Buffer<SparseValidation> validation(1);
  const Rows rows(device_offsets.get(), offsets.size() - 1, columns.size());
  EXPECT_EQ(validate_sparse(SparseRows<int, float>{rows, device_columns.get(), nullptr}, validation.get(),
                            nullptr, coverage),
            cudaSuccess);
  const SparseValidation found = validation.read()[0];
  return {found.bad_offsets_row, found.unsorted_row, found.repeating_row, found.first_invalid_row()};
}

TEST_F(Sparse, ValidationNamesTheFirstBadRow) {
  EXPECT_TRUE(same(faults_of({0, 2, 2, 4}, {5, 7, 7, 9}), {-1, -1, -1, -1}));
  EXPECT_TRUE(same(faults_of({0, 2, 2, 4}, {5, 7, 1, 1}), {-1, -1, 2, -1}));
  EXPECT_TRUE(same(faults_of({0, 1, 3, 5}, {5, 7, 6, 9, 1}), {-1, 1, -1, 1}));
  EXPECT_TRUE(same(faults_of({0, 3, 2, 4}, {1, 2, 3, 4}), {1, -1, -1, 1}));
  EXPECT_TRUE(same(faults_of({0, 2, 99, 4}, {2, 1, 3, 4}), {1, 0, -1, 0}));
  EXPECT_TRUE(same(faults_of({0, -1, 4}, {1, 2, 3, 4}), {0, -1, -1, 0}));
  EXPECT_TRUE(same(faults_of({1, 2, 4}, {1, 2, 3, 4}), {0, -1, -1, 0}));
  EXPECT_TRUE(same(faults_of({0, 2, 3}, {1, 2, 3, 4}), {1, -1, -1, 1}));
}

TEST_F(Sparse, ValidationOfASliceLooksOnlyInsideIt) {
  EXPECT_TRUE(same(faults_of({2, 3, 5}, {9, 1, 7, 3, 4, 0}, OffsetCoverage::slice), {-1, -1, -1, -1}));
  EXPECT_TRUE(same(faults_of({2, 3, 6}, {9, 1, 7, 3, 4, 0}, OffsetCoverage::slice), {-1, 1, -1, 1}));
  EXPECT_TRUE(same(faults_of({2, 3, 7}, {9, 1, 7, 3, 4, 0}, OffsetCoverage::slice), {1, -1, -1, 1}));
}

using DenseOffsets = GpuTest;

TEST_F(DenseOffsets, ValidationNamesTheFirstBadRow) {
  const auto first_bad_row = [](const std::vector<std::int64_t>& offsets,
                                OffsetCoverage coverage = OffsetCoverage::slice) {
    const Buffer<std::int64_t> on_device(offsets), found(1);
    EXPECT_EQ(validate_rows(Rows(on_device.get(), offsets.size() - 1, 9), found.get(), nullptr, coverage),
              cudaSuccess);
    return found.read()[0];
  };
  EXPECT_EQ(first_bad_row({2, 2, 7}), -1);
  EXPECT_EQ(first_bad_row({2, 2, 7}, OffsetCoverage::whole), 0);
  EXPECT_EQ(first_bad_row({0, 2, 9}, OffsetCoverage::whole), -1);
  EXPECT_EQ(first_bad_row({-1, 2, 7}), 0);
  EXPECT_EQ(first_bad_row({0, 5, 4, 3}), 1);
  EXPECT_EQ(first_bad_row({0, 5, 10}), 1);
}

}  // namespace
}  // namespace rowbench::test
