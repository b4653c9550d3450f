#include "conformance/check/row_marks.hpp"

#include <algorithm>

namespace rowbench::suite {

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
