// Taking a trial's arrays, whose rows are adjacent, to a buffer of a strided layout and back.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/verify/rows.hpp"

namespace rowbench::suite {

/// Where the rows of a strided layout have their items. The implementations `host` and `reference` work that
/// out by other code.
struct Strides {
  oracle::DeviceRows rows;
  std::int64_t inner;  ///< So many rows are interleaved.
  std::int64_t gap;    ///< After each pitched row.
  int fields = 1;      ///< Values in each item.

  /// Ragged rows need their offsets in the memory of whoever asks.
  static Strides of(const Layout& layout, const RowLayout& rows, const std::int64_t* offsets,
                    int fields = 1) {
    return {{rows.count(), rows.items(), rows.columns(), offsets},
            layout.inner,
            layout.kind == Layout::Kind::pitched ? layout.pitch - rows.columns() : 0,
            fields};
  }

  /// Of a value, counted as if the rows were adjacent.
  ROWBENCH_ANYWHERE std::int64_t place_of(std::int64_t value) const {
    const oracle::Place place = rows.place_of(fields == 1 ? value : value / fields);
    const std::int64_t lane = place.row % inner,
                       start = place.begin - lane * place.length() + place.row * gap;
    return (start + place.column() * inner + lane - place.item) * fields + value;
  }

  /// How many values a buffer spans, with its gaps. There must be some.
  std::int64_t extent() const { return place_of(rows.items * fields - 1) + 1; }
};

/// Writes a chunk to its places in the buffer that holds its whole array.
void scatter(Device& device, const Strides& strides, const Array& chunk, std::byte* buffer);
/// What that buffer has in those places.
Array gather(Device& device, const Strides& strides, const Array& chunk, const std::byte* buffer);

}  // namespace rowbench::suite
