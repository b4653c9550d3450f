// The operands and results of the sparse calls. Every pointer is to device memory.
#pragma once

#include <limits>

#include <rowbench/rows.hpp>

namespace rowbench {

/// A batch of sparse vectors, which is a CSR matrix. Columns are sorted within each row.
template <OffsetType Index, class Value>
struct SparseRows {
  Rows rows;
  const Index* columns;
  const Value* values;
};
template <class Index, class Value>
SparseRows(Rows, const Index*, const Value*) -> SparseRows<Index, Value>;

/// One sparse vector, with sorted indices.
template <OffsetType Index, class Value>
struct SparseVector {
  const Index* indices;
  const Value* values;
  std::int64_t count;

  SparseRows<Index, Value> as_row() const { return {Rows{1, count}, indices, values}; }
};
template <class Index, class Value>
SparseVector(const Index*, const Value*, std::int64_t) -> SparseVector<Index, Value>;

/// Where a result's row offsets go: one more than there are rows, 32- or 64-bit. The default is nowhere.
struct ResultOffsets {
  Offsets<void> offsets;
  std::int64_t limit = INT64_MAX;

  ResultOffsets() = default;
  template <OffsetType T>
  ResultOffsets(T* to) : offsets(to), limit(sizeof(T) == 8 ? INT64_MAX : std::numeric_limits<T>::max()) {}
#ifdef __CUDACC__
  ResultOffsets(OffsetIterator auto to) : ResultOffsets(detail::unwrap_whole(to)) {}
#endif
};

/// Where a result's entries go. The operands' counts together are always enough.
template <OffsetType Index, class Value>
struct SparseBuffers {
  Index* columns;
  Value* values;
  std::int64_t capacity;
};
template <class Index, class Value>
SparseBuffers(Index*, Value*, std::int64_t) -> SparseBuffers<Index, Value>;

struct SparseStatus {
  std::int64_t count;     ///< Entries in the whole result, whether or not they fitted.
  bool exceeds_capacity;  ///< Only the first `capacity` entries were written.
  bool exceeds_offsets;   ///< The count does not fit the offsets' type, so the later offsets are wrong.
  bool unsorted;          ///< The columns are not as `Columns` says, so the count and the entries are wrong.
};

/// What the columns within a row are known to be.
enum class Columns {
  increasing,  ///< Strictly: the fast path.
  repeating,   ///< Sorted, with repeats, which are combined too.
};

/// For each fault, the first row that has it, or -1. Rows from the first with bad offsets on are not
/// examined.
struct SparseValidation {
  std::int64_t bad_offsets_row;  ///< Its offsets decrease, leave the array, or miss its OffsetCoverage.
  std::int64_t unsorted_row;     ///< A column is less than the one before it.
  std::int64_t repeating_row;    ///< A column equals the one before it, so Columns::repeating is needed.

  /// The first row with bad offsets or unsorted columns, or -1.
  ROWBENCH_HOST_DEVICE std::int64_t first_invalid_row() const {
    return unsorted_row >= 0 ? unsorted_row : bad_offsets_row;
  }
};

}  // namespace rowbench
