// Where the groups of the canonical order begin. A group is up to 32 items of a row, and a section is up to
// 32 groups. Tiles are cut only between sections.
#pragma once

#include <rowbench/detail/core/bits.hpp>

namespace rowbench::detail {

inline constexpr int radix_bits = 5, radix = 1 << radix_bits, section_items = radix * radix;

/// The places of a slice at which a group begins that is not its row's first, given those at which rows do.
/// The slice starts `behind` items into a row.
ROWBENCH_HOST_DEVICE constexpr std::uint64_t later_group_heads(std::uint64_t row_heads, int behind) {
  std::uint64_t in_first_groups = row_heads;
  ROWBENCH_UNROLL
  for (int distance = 1; distance < radix; distance *= 2) in_first_groups |= in_first_groups << distance;
  const std::uint64_t before_any_head = ~row_heads & (row_heads - 1);
  const std::uint64_t of_open_row = (std::uint64_t{1} << radix | 1) << (-behind & (radix - 1));
  return (of_open_row & before_any_head) | (row_heads << radix & ~in_first_groups);
}

}  // namespace rowbench::detail
