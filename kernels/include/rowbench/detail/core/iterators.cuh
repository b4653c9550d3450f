// Reduces the caller's iterators to three kinds: pointers, zips of these kinds, and everything else.
#pragma once

#include <cuda/std/tuple>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/iterator/zip_iterator.h>

#include <rowbench/detail/core/host_iterators.cuh>
#include <rowbench/detail/core/values.cuh>

namespace rowbench {

/// A pointer to device memory, or a random-access iterator that works in device code.
template <class It>
concept DeviceIterator = requires(It it, std::int64_t n) {
  it + n;
  it[n];
};

namespace detail {

template <class... Its>
struct Zip {
  using Indices = cuda::std::index_sequence_for<Its...>;

  cuda::std::tuple<Its...> parts;

  __host__ __device__ Zip operator+(std::int64_t n) const {
    return cuda::std::apply([n](const Its&... part) { return Zip{{(part + n)...}}; }, parts);
  }
};

template <class It>
auto unwrap(It it) {
  return detail::unwrap_whole(it);
}

template <class... Its>
auto unwrap(thrust::zip_iterator<cuda::std::tuple<Its...>> zip) {
  return cuda::std::apply(
      [](const Its&... part) { return Zip<decltype(detail::unwrap(part))...>{{detail::unwrap(part)...}}; },
      zip.get_iterator_tuple());
}

template <class It>
using Unwrapped = decltype(detail::unwrap(cuda::std::declval<It>()));

template <class It>
struct ValueOfIterator {
  using Type = cuda::std::remove_cv_t<typename cuda::std::iterator_traits<It>::value_type>;
};
template <class... Its>
struct ValueOfIterator<Zip<Its...>> {
  using Type = cuda::std::tuple<typename ValueOfIterator<Its>::Type...>;
};

/// The value type of an unwrapped iterator.
template <class It>
using ValueOf = typename ValueOfIterator<It>::Type;

template <class It>
inline constexpr bool is_in_memory = cuda::std::is_pointer_v<It>;
template <class... Its>
inline constexpr bool is_in_memory<Zip<Its...>> = (is_in_memory<Its> && ...);

/// Reads the item at an unwrapped iterator.
template <class In>
__device__ ValueOf<In> read_item(In in) {
  return in[0];
}

template <class... Ins>
__device__ ValueOf<Zip<Ins...>> read_item(Zip<Ins...> in) {
  return cuda::std::apply([](const Ins&... part) { return ValueOf<Zip<Ins...>>(detail::read_item(part)...); },
                          in.parts);
}

/// The same for an item that nothing will read again, which the caches then give up first.
template <class In>
__device__ ValueOf<In> read_item_once(In in) {
#ifdef __CUDA_ARCH__
  if constexpr (cuda::std::is_pointer_v<In> && requires {
                  { __ldcs(in) } -> std::same_as<ValueOf<In>>;
                })
    return __ldcs(in);
#endif
  return detail::read_item(in);
}

/// A pair of floats need only be aligned as one float is, and would be written in two halves. Where the
/// address allows, this writes it at once.
template <class T>
__device__ void write_whole(T* to, const T& value) {
  if constexpr (sizeof(T) > alignof(T) && (sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == 16)) {
    struct alignas(sizeof(T)) Aligned {
      Words<T> words;
    };
    if (reinterpret_cast<std::uintptr_t>(to) % sizeof(T) == 0) {
      *reinterpret_cast<Aligned*>(to) = {Words<T>::of(value)};
      return;
    }
  }
  *to = value;
}

/// An output iterator need not have a value type, and is given the value as it is if it takes that.
template <class Out, class Index, class T>
__device__ void assign_item(Out out, Index i, const T& value) {
  if constexpr (requires { out[i] = value; }) {
    out[i] = value;
  } else {
    out[i] = detail::convert<ValueOf<Out>>(value);
  }
}

/// Writes one item of an unwrapped iterator.
template <class Out, class T>
__device__ void write_item(Out out, std::int64_t i, const T& value) {
  if constexpr (cuda::std::is_pointer_v<Out>) {
    detail::write_whole(out + i, detail::convert<ValueOf<Out>>(value));
  } else {
    detail::assign_item(out, i, value);
  }
}

/// An output that nobody reads, so that the compiler drops the work for it. It lets the others lie over the
/// inputs, of which its own has the type T.
template <class T>
struct Unused {
  __host__ __device__ Unused operator+(std::int64_t) const { return {}; }
};

template <class T>
struct ValueOfIterator<Unused<T>> {
  using Type = T;
};
template <class T, class Value>
__device__ void write_item(Unused<T>, std::int64_t, const Value&) {}

template <class... Outs, class T>
__device__ void write_item(Zip<Outs...> out, std::int64_t i, const T& value) {
  [&]<std::size_t... I>(cuda::std::index_sequence<I...>) {
    (detail::write_item(cuda::std::get<I>(out.parts), i, cuda::std::get<I>(value)), ...);
  }
  (cuda::std::index_sequence_for<Outs...>{});
}

/// The parts of a zip, or any other iterator as the only part.
template <class It>
Zip<It> as_zip(It it) {
  return {{it}};
}
template <class... Its>
Zip<Its...> as_zip(Zip<Its...> zip) {
  return zip;
}

}  // namespace detail
}  // namespace rowbench
