// The type in which items are combined, on the GPU or the CPU.
#pragma once

#include <type_traits>
#include <utility>

namespace rowbench {
namespace detail {

/// On a parameter of the `requires`, nvcc 13.1 and 13.2 would miss the operator of a type named by an alias.
template <class T>
concept NarrowFloat = requires {
  requires sizeof(T) <= 2;
  std::declval<const T&>().operator float();
};

}  // namespace detail

/// What items of type T are converted to before they are combined. That is float for a type of up to 16 bits
/// that converts to it, such as `__half` or PyTorch's `at::Half`, and otherwise T. Specialise it for a type
/// of your own.
template <class T>
struct Accumulator {
  using Type = std::conditional_t<detail::NarrowFloat<T>, float, T>;
};

}  // namespace rowbench
