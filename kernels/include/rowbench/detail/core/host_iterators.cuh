// Keeps the iterators of host containers from being taken for device memory.
#pragma once

#include <thrust/iterator/detail/normal_iterator.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <thrust/type_traits/unwrap_contiguous_iterator.h>

#include <concepts>
#include <vector>

namespace rowbench::detail {

template <class It>
using ItemAt = std::remove_cvref_t<decltype(*std::declval<It>())>;

/// A vector with another allocator, whose memory may be managed or pinned, has other iterators.
template <class It>
concept StdVectorIterator = std::is_class_v<It> && std::is_reference_v<decltype(*std::declval<It>())> &&
    (std::same_as<It, typename std::vector<ItemAt<It>>::iterator> ||
     std::same_as<It, typename std::vector<ItemAt<It>>::const_iterator>);

template <class It>
inline constexpr bool is_of_host_vector = StdVectorIterator<It>;
template <class T>
inline constexpr bool is_of_host_vector<thrust::detail::normal_iterator<T*>> = true;

/// It looks through adaptors, such as a transform iterator.
template <class It>
constexpr bool is_on_host() {
  if constexpr (!is_of_host_vector<It> && requires(const It it) { *it.base(); }) {
    return detail::is_on_host<std::remove_cvref_t<decltype(std::declval<It>().base())>>();
  } else {
    return is_of_host_vector<It>;
  }
}

/// A pointer for a contiguous iterator, and any other as it is.
template <class It>
auto unwrap_whole(It it) {
  static_assert(!detail::is_on_host<It>(),
                "this vector is in host memory: give a device pointer or iterator");
  return thrust::try_unwrap_contiguous_iterator(it);
}

/// Those of a `thrust::host_vector` are allowed, for the CPU's calls.
template <class It>
auto unwrap_offsets(It it) {
  static_assert(!StdVectorIterator<It>, "this vector is in host memory: give a device pointer or iterator");
  return thrust::unwrap_contiguous_iterator(it);
}

}  // namespace rowbench::detail
