// Taking a trial's arrays, whose rows are adjacent, to a buffer of a strided layout and back.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/model/anywhere.hpp"

namespace rowbench::suite {

/// Where regular rows of a strided layout have their items. The implementations `host` and `reference` work
/// that out by other code.
struct Strides {
  std::int64_t rows, columns;
  std::int64_t inner;  ///< So many rows are interleaved in a slab.
  std::int64_t slab;   ///< The distance between slabs.
  int fields = 1;      ///< Values in each item.

  static Strides of(const Layout& layout, const RowLayout& rows, int fields = 1) {
    const bool is_pitched = layout.kind == Layout::Kind::pitched;
    return {rows.count(), rows.columns(), layout.inner,
            is_pitched ? layout.pitch : rows.columns() * layout.inner, fields};
  }

  /// Of a value, counted as if the rows were adjacent.
  ROWBENCH_ANYWHERE std::int64_t place_of(std::int64_t value) const {
    const std::int64_t item = fields == 1 ? value : value / fields, row = item / columns, outer = row / inner;
    return (outer * slab + (item - row * columns) * inner + row - outer * inner) * fields + value -
           item * fields;
  }

  /// How many values a buffer spans, with its gaps. There must be some.
  std::int64_t extent() const { return place_of(rows * columns * fields - 1) + 1; }
};

/// Writes a chunk to its places in the buffer that holds its whole array.
void scatter(Device& device, const Strides& strides, const Array& chunk, std::byte* buffer);
/// What that buffer has in those places.
Array gather(Device& device, const Strides& strides, const Array& chunk, const std::byte* buffer);

}  // namespace rowbench::suite
