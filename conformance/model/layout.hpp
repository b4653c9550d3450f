#pragma once

#include <compiled/table.hpp>

#include <cstdint>
#include <vector>

#include "reference/rows.hpp"

namespace rowbench::suite {

/// How a workload's rows lie in its buffers, and how a call is told where they begin. Inputs, answers and the
/// reference know nothing of this: they always have one row after another.
struct Layout {
  using Kind = compiled::Layout;

  Kind kind = Kind::adjacent;
  std::int64_t inner = 1;  ///< How far apart the items of a row are: I along an axis, or F.
  std::int64_t pitch = 0;  ///< How far apart pitched rows begin.

  bool is_strided() const { return kind == Kind::axis || kind == Kind::pitched || kind == Kind::vectors; }
  bool is_marked() const { return kind == Kind::flags || kind == Kind::keys; }
  /// The size of an item's flag or key.
  std::int64_t mark_bytes() const { return kind == Kind::keys ? 4 : kind == Kind::flags ? 1 : 0; }

  /// Where a row begins in a buffer.
  std::int64_t start_of(std::int64_t row, reference::Rows rows) const {
    return kind == Kind::pitched ? row * pitch : rows.begin(row - row % inner) + row % inner;
  }
  std::int64_t start_of(std::int64_t row, std::int64_t columns) const {
    return start_of(row, {.columns = columns});
  }
};

/// Those that something takes besides `adjacent`.
using Layouts = std::vector<Layout::Kind>;

inline Layouts strided_layouts() {
  return {Layout::Kind::axis, Layout::Kind::pitched, Layout::Kind::vectors};
}
inline Layouts every_layout() {
  return {Layout::Kind::axis, Layout::Kind::pitched, Layout::Kind::flags, Layout::Kind::keys,
          Layout::Kind::vectors};
}

}  // namespace rowbench::suite
