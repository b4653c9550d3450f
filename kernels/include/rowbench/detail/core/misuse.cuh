// One line of error, in place of a page, for the slips that a first program is likely to make.
#pragma once

#include <cuda_runtime.h>

#include <concepts>

namespace rowbench {
struct Execution;
}

namespace rowbench::detail {

template <class T>
concept StreamLike = std::same_as<T, cudaStream_t> || std::same_as<T, Execution>;

/// Whether the arguments can be used, so that a caller can compile nothing more if not.
template <class... Arguments>
constexpr bool has_no_stream() {
  constexpr bool holds = !(StreamLike<Arguments> || ...);
  static_assert(holds, "the stream comes last: give the arguments before it, such as rowbench::Plus{}");
  return holds;
}

/// Whether what follows two iterators is something other than the `Size` that belongs there.
template <class Size, class... Rest>
inline constexpr bool lacks = true;
template <class Size, class Third, class... Rest>
inline constexpr bool lacks<Size, Third, Rest...> = !std::convertible_to<Third, Size>;

template <class It>
cudaError_t refuse_thrust_order() {
  static_assert(sizeof(It) == 0,
                "rowbench takes (in, out, Rows{count, columns} or a count, ...), not (first, last, ...)");
  return cudaErrorInvalidValue;
}

}  // namespace rowbench::detail
