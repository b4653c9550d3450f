// Sums of sparse vectors: one pair, or a batch of rows, which is CSR + CSR.
//
// The result is the sorted union of the columns. Equal columns are combined by `op`, the left operand's
// first, and stay in the result even if they sum to zero. Each call is one pass with no synchronisation: the
// count, and whether it fitted, are written to `status` in device memory. The result must not overlap an
// operand. Columns that are not as `Order` says are flagged there too, and cause no access out of bounds.
//
// The standard `minus` as `op` gives A - B. Any other `op` leaves an entry that one operand alone has as it
// is.
#pragma once

#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/dispatch/sparse_sum.cuh>
#include <rowbench/detail/merge/sparse_validation.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/operators.cuh>
#include <rowbench/sparse_types.hpp>

namespace rowbench {

/// Adds two batches with the same number of rows, after putting each value of `a` through `of_a` and each of
/// `b` through `of_b`: with `Scale`, that is αA + βB. A function may be called more than once for a value.
/// With repeating columns, `op` must be associative.
template <Columns Order = Columns::increasing, class Index, class Value, class Op, class OfA, class OfB>
[[nodiscard]] cudaError_t sparse_sum(const SparseRows<Index, Value>& a, const SparseRows<Index, Value>& b,
                                     ResultOffsets offsets, const SparseBuffers<Index, Value>& result,
                                     SparseStatus* status, Op op, OfA of_a, OfB of_b,
                                     const Execution& execution = {}) {
  if constexpr (!detail::has_no_stream<Op, OfA, OfB>()) {
    return cudaErrorInvalidValue;
  } else if constexpr (detail::subtracts<typename detail::Accumulation<Op, Value>::Operator>) {
    using Total = typename detail::Accumulation<Op, detail::Widened<Value>>::Total;
    return rowbench::sparse_sum<Order>(a, b, offsets, result, status, accumulate_in<Total>(Plus{}), of_a,
                                       detail::Negated<OfB>{of_b}, execution);
  } else {
    return detail::sparse_sum<Order>(a, b, offsets, result, status, op,
                                     detail::OperandFunctions<OfA, OfB>{of_a, of_b}, execution);
  }
}

/// Adds two batches as they are.
template <Columns Order = Columns::increasing, class Index, class Value, class Op = Plus>
[[nodiscard]] cudaError_t sparse_sum(const SparseRows<Index, Value>& a, const SparseRows<Index, Value>& b,
                                     ResultOffsets offsets, const SparseBuffers<Index, Value>& result,
                                     SparseStatus* status, Op op = {}, const Execution& execution = {}) {
  return rowbench::sparse_sum<Order>(a, b, offsets, result, status, op, cuda::std::identity{},
                                     cuda::std::identity{}, execution);
}

/// The same two, for one pair of vectors.
template <Columns Order = Columns::increasing, class Index, class Value, class Op, class OfA, class OfB>
[[nodiscard]] cudaError_t sparse_sum(const SparseVector<Index, Value>& a, const SparseVector<Index, Value>& b,
                                     const SparseBuffers<Index, Value>& result, SparseStatus* status, Op op,
                                     OfA of_a, OfB of_b, const Execution& execution = {}) {
  return rowbench::sparse_sum<Order>(a.as_row(), b.as_row(), {}, result, status, op, of_a, of_b, execution);
}

template <Columns Order = Columns::increasing, class Index, class Value, class Op = Plus>
[[nodiscard]] cudaError_t sparse_sum(const SparseVector<Index, Value>& a, const SparseVector<Index, Value>& b,
                                     const SparseBuffers<Index, Value>& result, SparseStatus* status,
                                     Op op = {}, const Execution& execution = {}) {
  return rowbench::sparse_sum<Order>(a.as_row(), b.as_row(), {}, result, status, op, execution);
}

/// Writes the offsets and the count that `sparse_sum` would, and reads no values. Columns may repeat.
template <class Index, class Value>
[[nodiscard]] cudaError_t sparse_sum_count(const SparseRows<Index, Value>& a,
                                           const SparseRows<Index, Value>& b, ResultOffsets offsets,
                                           SparseStatus* status, const Execution& execution = {}) {
  return detail::launch_merge(detail::CountingWriter<Index>{}, a.rows, a.columns, b.rows, b.columns, offsets,
                              status, execution);
}

template <class Index, class Value>
[[nodiscard]] cudaError_t sparse_sum_count(const SparseVector<Index, Value>& a,
                                           const SparseVector<Index, Value>& b, SparseStatus* status,
                                           const Execution& execution = {}) {
  return rowbench::sparse_sum_count(a.as_row(), b.as_row(), {}, status, execution);
}

/// Examines an operand's offsets and columns, whatever they hold, and writes what it finds to device memory.
/// Here the `items` of its rows must be the length of its arrays, even for a slice.
template <class Index, class Value>
[[nodiscard]] cudaError_t validate_sparse(const SparseRows<Index, Value>& operand,
                                          SparseValidation* validation, cudaStream_t stream = nullptr,
                                          OffsetCoverage coverage = OffsetCoverage::whole) {
  return detail::validate(operand.rows, operand.columns, coverage, validation, stream);
}

}  // namespace rowbench
