#include "conformance/check/arrangement.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rowbench::suite {
namespace {

std::byte* place_in(const GuardedBuffer& buffer, const Array& chunk) {
  return buffer.contents().data() + chunk.first() * size_of(chunk.type());
}

}  // namespace

Arrangement::Arrangement(Device& device, const Layout& layout, const RowLayout& rows, const Array& offsets,
                         int fields)
    : device_(device) {
  if (!layout.is_strided() || rows.items() == 0) return;
  strides_ = Strides::of(layout, rows, offsets.data<std::int64_t>(), fields);
  extent_ = Strides::of(layout, rows, rows.all().offsets, fields).extent();
}

void Arrangement::write(const Array& chunk, const GuardedBuffer& buffer) const {
  if (strides_) return scatter(device_, *strides_, chunk, buffer.contents().data());
  device_.copy(place_in(buffer, chunk), chunk.bytes());
}

Array Arrangement::read(const Array& chunk, const GuardedBuffer& buffer) const {
  if (strides_) return gather(device_, *strides_, chunk, buffer.contents().data());
  return {chunk.type(), chunk.count(), {std::shared_ptr<void>(), place_in(buffer, chunk)}};
}

void Arrangement::expect_gaps(Comparisons& comparisons, const GuardedBuffer& buffer, Type type,
                              std::byte poison) const {
  if (!strides_ || !has_gaps()) return;
  const std::int64_t item = strides_->fields * size_of(type), row = strides_->rows.columns * item,
                     pitch = row + strides_->gap * item;
  comparisons.expect_gaps(buffer.contents().data() + row, pitch - row, pitch, strides_->rows.count - 1,
                          poison, [&buffer](std::int64_t gap) {
                            return fmt::format("wrote in the gap after row {} of {}", gap, buffer.name());
                          });
}

Array marks_of(const Layout& layout, const RowLayout& rows) {
  Array marks(Type::u32, (rows.items() * layout.mark_bytes() + 3) / 4);
  auto* keys = marks.data<std::uint32_t>();
  const bool has_flags = layout.kind == Layout::Kind::flags;
  if (has_flags) std::fill_n(keys, marks.count(), 0);
  const Random random(0);
  std::uint64_t segment = 0;
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    const std::int64_t begin = rows.begin(row), end = rows.end(row);
    if (begin == end) continue;
    if (has_flags) {
      marks.bytes()[begin] = std::byte{1};
    } else {
      std::fill(keys + begin, keys + end, segment % 2 == 0 ? 0 : 1U << random.bits(segment) % 32);
    }
    ++segment;
  }
  return marks;
}

}  // namespace rowbench::suite
