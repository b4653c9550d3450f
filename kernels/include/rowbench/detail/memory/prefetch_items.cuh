// Asks L2 for the memory behind an iterator, where the iterator shows which that is.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/memory/transfer.cuh>
#include <rowbench/rows.hpp>

namespace rowbench::detail {

template <class It>
inline constexpr bool is_transform_iterator = false;
template <class... Arguments>
inline constexpr bool is_transform_iterator<thrust::transform_iterator<Arguments...>> = true;

template <class It>
inline constexpr bool is_zip_iterator = false;
template <class Tuple>
inline constexpr bool is_zip_iterator<thrust::zip_iterator<Tuple>> = true;

/// Called by the whole block.
template <class It>
__device__ void prefetch_items(const It& first, int count) {
  if constexpr (thrust::is_contiguous_iterator_v<It>) {
    const auto* const items = thrust::unwrap_contiguous_iterator(first);
    detail::prefetch_bytes(items, count * static_cast<int>(sizeof *items));
  } else if constexpr (is_transform_iterator<It>) {
    detail::prefetch_items(first.base(), count);
  } else if constexpr (is_zip_iterator<It>) {
    cuda::std::apply([count](const auto&... part) { (detail::prefetch_items(part, count), ...); },
                     first.get_iterator_tuple());
  }
}

/// As that for the offsets of `count` ragged rows, if all exist.
__device__ inline void prefetch_offsets(const Rows& rows, std::int64_t first, int count) {
  if (first < 0 || first + count > rows.count()) return;
  const int width = rows.offsets().width();
  detail::prefetch_bytes(static_cast<const std::byte*>(rows.offsets().data()) + first * width, count * width);
}

}  // namespace rowbench::detail
