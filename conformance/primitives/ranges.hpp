// Variants whose operator flags operands that are not adjacent, which detects padding and reordering. An item
// is a range of numbers, the first in its high half and the last in its low, and the operator joins two
// ranges; 0 is no range. Given anything but neighbours, it sets the second output, which starts at 0, to 1.
#pragma once

#include "conformance/primitives/descriptor.hpp"
#include "conformance/verify/folds.hpp"

namespace rowbench::suite {

using RangeTypes = Types<std::uint64_t>;

namespace oracle {
void draw_ranges(Oracle& oracle);
void join_ranges(Oracle& oracle, Target::Keeps keeps);
}  // namespace oracle

/// A scan if the extent is `items`, and a reduction if it is `rows`.
template <Output::Extent Extent>
struct RangesOf {
  static constexpr bool scans = Extent == Output::Extent::items;
  using ValueTypes = RangeTypes;

  static Variant describe() {
    return {.outputs = {{"out", Extent}, {"saw_padding", Output::Extent::padding_flag}}};
  }
  static void draw(Oracle& oracle) { oracle::draw_ranges(oracle); }
  static void answer(Oracle& oracle) {
    oracle::join_ranges(oracle, scans ? oracle::Target::Keeps::inclusive : oracle::Target::Keeps::totals);
  }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out, std::int32_t*) {
    const auto joined = [=](std::int64_t first, std::int64_t last) {
      return in[first] >> 32 << 32 | (in[last] & 0xffffffff);
    };
    for (std::int64_t row = rows.first; row < rows.last; ++row) {
      const std::int64_t begin = rows.begin(row), end = rows.end(row);
      if (!scans) out[row] = begin < end ? joined(begin, end - 1) : 0;
      for (std::int64_t i = begin; scans && i < end; ++i) out[i] = joined(begin, i);
    }
  }
};

struct JoinRanges {
  std::int32_t* saw_padding;
  bool has_initial_value = true;  ///< A reduction's 0 may come before the start of a row, and nowhere else.

  ROWBENCH_ANYWHERE std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const {
    const bool starts_row = (b >> 32 & 1) != 0;
    if (a == 0 ? !(has_initial_value && starts_row) : static_cast<std::uint32_t>(a + 1) != b >> 32 || b == 0)
      *saw_padding = 1;
    return a == 0 ? b : a >> 32 << 32 | static_cast<std::uint32_t>(b);
  }

  static JoinRanges reporting_to(const Arguments& arguments) { return {arguments.output<std::int32_t>(1)}; }
};

}  // namespace rowbench::suite
