// A tile whose items are not all adjacent in global memory.
#pragma once

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::detail {

inline constexpr int sector_bytes = 32;

/// `count` lines of `width` items, which begin `stride` items apart in global memory, and `pitch` in shared.
struct Lines {
  int count;
  int width;
  std::int64_t stride;
  int pitch = width;
  /// The items at the front and at the back of each line that a neighbouring tile has too: none, or a
  /// sector's worth. The two share out the stores so that each sector is written whole, which spares L2 a
  /// read.
  int front_overlap = 0, back_overlap = 0;

  ROWBENCH_HOST_DEVICE int items() const { return count * width; }
  ROWBENCH_HOST_DEVICE bool are_adjacent() const {
    return front_overlap + back_overlap == 0 && (count <= 1 || (stride == width && pitch == width));
  }
};

/// Numbers `per_line` slots in each line of a tile, and finds one again without dividing.
class LineSlots {
 public:
  struct Slot {
    unsigned line, nth;
  };

  ROWBENCH_HOST_DEVICE explicit LineSlots(unsigned per_line)
      : per_line_(per_line), reciprocal_((1U << 31) / greater(per_line, 1U) + 1) {}

  ROWBENCH_HOST_DEVICE Slot operator()(unsigned index) const {
    const auto line = static_cast<unsigned>(std::uint64_t{2 * index} * reciprocal_ >> 32);
    return {line, index - line * per_line_};
  }

 private:
  unsigned per_line_, reciprocal_;
};

}  // namespace rowbench::detail
