// Operators with the semantics that the conformance suite checks. Any other associative operator works too.
#pragma once

#include <cuda/std/tuple>
#include <cuda/std/type_traits>

namespace rowbench {
namespace detail {

/// Integers do their arithmetic unsigned, where overflow is defined.
template <class T>
__host__ __device__ constexpr auto wrapping(T value) {
  if constexpr (cuda::std::is_integral_v<T>) {
    return static_cast<cuda::std::make_unsigned_t<decltype(+value)>>(value);
  } else {
    return value;
  }
}

}  // namespace detail

/// Integers wrap.
struct Plus {
  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    return static_cast<T>(detail::wrapping(a) + detail::wrapping(b));
  }
};

/// Integers wrap.
struct Times {
  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    return static_cast<T>(detail::wrapping(a) * detail::wrapping(b));
  }
};

/// NaN if either is.
struct Minimum {
  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    return b < a || b != b ? b : a;
  }
};

/// NaN if either is.
struct Maximum {
  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    return b > a || b != b ? b : a;
  }
};

/// Multiplies by a factor. It is a function of one item, as for an operand of `sparse_sum`.
template <class Factor>
struct Scale {
  Factor factor;

  template <class T>
  __host__ __device__ constexpr auto operator()(T item) const {
    using Product = cuda::std::common_type_t<Factor, T>;
    return Times{}(static_cast<Product>(factor), static_cast<Product>(item));
  }
};
template <class Factor>
Scale(Factor) -> Scale<Factor>;

/// Applies an operator to each field of two tuples.
template <class Op>
struct Fieldwise {
  Op op;

  template <class... Ts>
  __host__ __device__ constexpr cuda::std::tuple<Ts...> operator()(
      const cuda::std::tuple<Ts...>& a, const cuda::std::type_identity_t<cuda::std::tuple<Ts...>>& b) const {
    // The lambda must not expand `Ts`: nvcc 12.4 would give every field the first one's value.
    using Tuple = cuda::std::tuple<Ts...>;
    return [&]<std::size_t... I>(cuda::std::index_sequence<I...>) {
      return Tuple(static_cast<cuda::std::tuple_element_t<I, Tuple>>(
          op(cuda::std::get<I>(a), cuda::std::get<I>(b)))...);
    }
    (cuda::std::index_sequence_for<Ts...>{});
  }
};

/// Composes steps (a, b) of the recurrence h = a h + b. In a scan, the second field is h, starting from 0.
struct Affine {
  template <class A, class B>
  __host__ __device__ constexpr cuda::std::tuple<A, B> operator()(
      const cuda::std::tuple<A, B>& earlier,
      const cuda::std::type_identity_t<cuda::std::tuple<A, B>>& later) const {
    return {Times{}(cuda::std::get<0>(later), cuda::std::get<0>(earlier)),
            Plus{}(Times{}(static_cast<B>(cuda::std::get<0>(later)), cuda::std::get<1>(earlier)),
                   cuda::std::get<1>(later))};
  }
};

}  // namespace rowbench
