#pragma once

#include "conformance/check/guarded_buffer.hpp"
#include "conformance/model/layout.hpp"
#include "conformance/model/row_layout.hpp"
#include "conformance/verify/strides.hpp"

namespace rowbench::suite {

/// How a trial's array, whose rows are adjacent, lies in a call's buffer.
class Arrangement {
 public:
  /// As it is.
  explicit Arrangement(Device& device) : device_(device) {}
  /// With an element of `fields` values for each item of those rows. Rows of vectors need their `offsets`, as
  /// `i64` on the device.
  Arrangement(Device& device, const Layout& layout, const RowLayout& rows, const Array& offsets = {},
              int fields = 1);

  /// How many values the buffer needs for an array of so many.
  std::int64_t extent(std::int64_t values) const { return strides_ ? extent_ : values; }
  bool has_gaps() const { return strides_ && strides_->gap > 0; }

  void write(const Array& chunk, const GuardedBuffer& buffer) const;
  /// What the buffer has in the chunk's places. It is a copy only where it must be.
  Array read(const Array& chunk, const GuardedBuffer& buffer) const;
  /// That the gaps between pitched rows still hold the poison.
  void expect_gaps(Comparisons& comparisons, const GuardedBuffer& buffer, Type type, std::byte poison) const;

 private:
  Device& device_;
  std::optional<Strides> strides_;
  std::int64_t extent_ = 0;
};

/// The bytes of a flag or a key for each item, filled out to whole words. An empty row leaves no trace. Keys
/// recur, are not sorted, and differ from their neighbours in a single bit, which may be any.
Array marks_of(const Layout& layout, const RowLayout& rows);

}  // namespace rowbench::suite
