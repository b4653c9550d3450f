#pragma once

#include <rowbench/detail/core/conversion.cuh>

namespace rowbench::detail {

/// Where a tile keeps a total for each item. A tile's speed follows its length, so totals replace the items
/// if they have the same type, and a recurrence's need room only for their exponents; unless it `KeepsItems`.
template <class Image, class Total, bool KeepsItems = false>
struct TileTotals {
  using Value = Total;
  using Item = typename Image::Value;
  static constexpr bool replaces_items = !KeepsItems && std::same_as<Item, Total>;
  static constexpr bool adds_exponents = requires {
    requires !KeepsItems && Unbounded<Total> &&
        std::same_as<Item, cuda::std::tuple<typename Total::T, typename Total::T>>;
  };
  static constexpr int item_bytes = sizeof(Total);
  static constexpr int own_bytes = replaces_items ? 0 : adds_exponents ? sizeof(int) : sizeof(Total);

  Image image;
  std::byte* own;  ///< `own_bytes` for each item, in shared memory.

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

}  // namespace rowbench::detail
