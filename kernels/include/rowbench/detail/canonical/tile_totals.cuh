#pragma once

#include <cuda/std/bit>

#include <rowbench/detail/canonical/group_heads.hpp>
#include <rowbench/detail/core/values.cuh>

namespace rowbench::detail {

/// Where a tile keeps a total for each item. A tile's speed follows its length, so totals replace the items
/// if they have the same type, and a recurrence's need room only for their exponents.
template <class Image, class Total>
struct TileTotals {
  using Value = Total;
  using Item = typename Image::Value;
  static constexpr bool replaces_items = std::same_as<Item, Total>;
  static constexpr bool adds_exponents = requires {
    requires Unbounded<Total> && std::same_as<Item, cuda::std::tuple<typename Total::T, typename Total::T>>;
  };
  static constexpr bool is_sparse = false;
  static constexpr int item_bytes = sizeof(Total);
  static constexpr int own_bytes = replaces_items ? 0 : adds_exponents ? sizeof(int) : sizeof(Total);

  Image image;
  std::byte* own;  ///< `own_bytes` for each item, in shared memory.

  __device__ Total of_earlier_group(int last) const { return get(last); }
  /// Returns what to call with `j` and the total at each place of the slice, of which some are its `own`.
  __device__ auto keeper(const auto& slice, const auto& /*groups*/, auto own) const {
    return [&, own](int j, const Total& total) {
      if (has_bit(own, j)) set(slice.start + j, total);
    };
  }

  __device__ Total get(int i) const {
    if constexpr (replaces_items) {
      return image.get(i);
    } else if constexpr (adds_exponents) {
      const auto [fraction, b] = image.get(i);
      return {{fraction, reinterpret_cast<int*>(own)[i]}, b};
    } else {
      return reinterpret_cast<Total*>(own)[i];
    }
  }

  __device__ void set(int i, const Total& total) const {
    if constexpr (replaces_items) {
      image.set(i, total);
    } else if constexpr (adds_exponents) {
      image.set(i, Item(total.a.fraction, total.b));
      reinterpret_cast<int*>(own)[i] = total.a.exponent;
    } else {
      reinterpret_cast<Total*>(own)[i] = total;
    }
  }
};

/// The same for a reduction that leaves the items as they are. Only a group's last item has a total: in its
/// row's slot if it ends the row. Any other group is full, so no two of those end in one run of `radix`
/// places.
template <class Total, class RowsOfTile>
struct GroupEndTotals {
  using Value = Total;
  static constexpr bool is_sparse = true;

  const RowsOfTile& rows;
  Words<Total>*of_rows, *of_groups;

  __device__ Total get(int last) const { return place_of(last).value(); }
  __device__ void set(int last, const Total& total) const { place_of(last) = Words<Total>::of(total); }
  __device__ Total of_earlier_group(unsigned last) const { return of_groups[last / radix].value(); }

  __device__ auto keeper(const auto& slice, const auto& groups, auto own) const {
    const decltype(own) ends = groups.heads >> 1 | (groups.overrun == 0 ? slice.items ^ slice.items >> 1 : 0);
    return [&, row_ends = opaque(own & slice.ends), other_ends = opaque(own & ends & ~slice.ends),
            next = of_rows + rows.ends_up_to(slice.start + cuda::std::countr_zero(own))](
               int j, const Total& total) mutable {
      if (has_bit(row_ends, j)) *next++ = Words<Total>::of(total);
      if (has_bit(other_ends, j))
        of_groups[static_cast<unsigned>(slice.start + j) / radix] = Words<Total>::of(total);
    };
  }

 private:
  __device__ Words<Total>& place_of(unsigned last) const {
    return has_bit(rows.boundaries_from(last + 1), 0) ? of_rows[rows.ends_up_to(last)]
                                                      : of_groups[last / radix];
  }
};

}  // namespace rowbench::detail
