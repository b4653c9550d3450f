// Rows that are not described by a length or by offsets alone. Scans take all of these in place of `Rows`,
// and reductions and normalising the first three.
#pragma once

#include <rowbench/rows.hpp>

namespace rowbench {

/// The rows along the middle axis of a C-ordered array. Row `a * inner + i` is `[a, :, i]`, which is also
/// where a reduction puts its result.
struct Axis {
  std::int64_t outer, length, inner;

  /// As many rows of the same length, one after another. They are invalid if these are.
  ROWBENCH_HOST_DEVICE Rows packed() const { return {Rows(outer, inner).items(), length}; }
};

/// Regular rows that begin `pitch` items apart. The gaps between them are neither read nor written.
struct PitchedRows {
  std::int64_t count, columns, pitch;

  ROWBENCH_HOST_DEVICE Rows packed() const {
    return {pitch >= columns && Rows(count, pitch).valid() ? count : -1, columns};
  }
};

/// Rows whose items are vectors of `inner` adjacent elements, as in `x[items, inner]`. Each of the `inner`
/// columns is a row of its own, and a reduction's results have the shape (rows, inner).
struct VectorRows {
  Rows rows;
  std::int64_t inner;

  ROWBENCH_HOST_DEVICE bool valid() const {
    return rows.valid() && Rows(rows.count(), inner).valid() && Rows(rows.items(), inner).valid();
  }
};

/// A row begins at the first item, and at each whose flag is not zero.
template <class Flags>
struct HeadFlags {
  Flags flags;
  std::int64_t items;
};
template <class Flags>
HeadFlags(Flags, std::int64_t) -> HeadFlags<Flags>;

struct Equal {
  template <class T>
  ROWBENCH_HOST_DEVICE constexpr bool operator()(const T& a, const T& b) const {
    return a == b;
  }
};

/// A row is a run of equal keys. `equal(earlier, later)` is given neighbours only.
template <class Keys, class Predicate = Equal>
struct EqualKeys {
  Keys keys;
  std::int64_t items;
  Predicate equal{};
};
template <class Keys>
EqualKeys(Keys, std::int64_t) -> EqualKeys<Keys>;
template <class Keys, class Predicate>
EqualKeys(Keys, std::int64_t, Predicate) -> EqualKeys<Keys, Predicate>;

}  // namespace rowbench
