// Between the types of the items, the totals and the results.
#pragma once

#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>

#include <rowbench/accumulator.cuh>
#include <rowbench/detail/core/unbounded.hpp>

namespace rowbench::detail {

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<cuda::std::tuple<Ts...>> = true;

template <class T>
struct Widen : Accumulator<T> {};
template <class... Ts>
struct Widen<cuda::std::tuple<Ts...>> {
  using Type = cuda::std::tuple<typename Widen<Ts>::Type...>;
};

/// The accumulator of T, or of each of its fields.
template <class T>
using Widened = typename Widen<T>::Type;

template <class T>
concept Number = cuda::std::is_arithmetic_v<Widened<T>>;

/// Numbers accumulate in the common type of all that are named, so that bytes can be counted into ints;
/// tuples do so field by field. Any other type is taken as it is.
template <class T, class Other>
struct Promote {
  using Type = Widened<T>;
};
template <Number T, Number Other>
struct Promote<T, Other> {
  using Type = cuda::std::common_type_t<Widened<T>, Widened<Other>>;
};
template <class... Ts, class... Others>
requires(sizeof...(Ts) ==
         sizeof...(Others)) struct Promote<cuda::std::tuple<Ts...>, cuda::std::tuple<Others...>> {
  using Type = cuda::std::tuple<typename Promote<Ts, Others>::Type...>;
};

template <class T>
inline constexpr bool multiplies<cuda::std::multiplies<T>> = true;

/// An operator without its `accumulate_in`, and the type that this names, or else `Usual`.
template <class Op, class Usual>
struct Accumulation {
  using Operator = Op;
  using Total = Usual;
};
template <class T, class Op, class Usual>
struct Accumulation<AccumulatingIn<T, Op>, Usual> : Accumulation<Op, T> {};

/// What a scan or a reduction keeps its totals in.
template <class Op, class Usual>
using TotalFor = KeptAs<typename Accumulation<Op, Usual>::Operator, typename Accumulation<Op, Usual>::Total>;

/// What the caller knows a total as.
template <class Total>
using PlainOf = cuda::std::remove_cvref_t<decltype(detail::plain(cuda::std::declval<Total>()))>;

/// A static_cast that also takes a tuple field by field, to another tuple or to a plain struct. It works
/// where `__CUDA_NO_HALF_CONVERSIONS__` and its kin have removed the casts of 16-bit floats.
template <class To, class From>
__host__ __device__ To convert(const From& from) {
  if constexpr (Unbounded<From> && !std::same_as<From, To>) {
    return detail::convert<To>(from.plain());
  } else if constexpr (Unbounded<To> && !std::same_as<From, To>) {
    return To::of(detail::convert<typename To::Plain>(from));
  } else if constexpr (is_tuple<From> && is_tuple<To>) {
    return [&]<std::size_t... I>(cuda::std::index_sequence<I...>) {
      return To(detail::convert<cuda::std::tuple_element_t<I, To>>(cuda::std::get<I>(from))...);
    }
    (cuda::std::make_index_sequence<cuda::std::tuple_size_v<To>>{});
  } else if constexpr (is_tuple<From> && cuda::std::is_aggregate_v<To>) {
    return cuda::std::apply([](const auto&... fields) { return To{fields...}; }, from);
  } else if constexpr (requires { static_cast<To>(from); }) {
    return static_cast<To>(from);
  } else if constexpr (std::same_as<From, __half>) {
    return detail::convert<To>(__half2float(from));
  } else if constexpr (std::same_as<From, __nv_bfloat16>) {
    return detail::convert<To>(__bfloat162float(from));
  } else if constexpr (std::same_as<To, __half>) {
    return std::same_as<From, float> ? __float2half(from) : __double2half(from);
  } else {
    static_assert(std::same_as<To, __nv_bfloat16>, "the items, the totals and the results must convert");
    return std::same_as<From, float> ? __float2bfloat16(from) : __double2bfloat16(from);
  }
}

/// A user's operator with its result converted back to T, since adding two shorts, for one, gives an int.
template <class T, class Op>
struct ClosedOp {
  mutable Op op;

  __device__ T operator()(const T& a, const T& b) const { return apply(op, a, b); }

  /// The total after one more item, which starts a new total unless it `joins`.
  template <class Total, class Item>
  __device__ Total extend(const Total& total, const Item& item, bool joins = true) const {
    if constexpr (Unbounded<T>) {
      return total.then_item(detail::convert<typename T::Plain>(item), joins);
    } else {
      return joins ? (*this)(total, detail::convert<T>(item)) : detail::convert<T>(item);
    }
  }

  /// The total of `first`, and of the items that `walk(visit)` visits. It may walk twice.
  __device__ T total_of(const auto& first, auto walk) const {
    if constexpr (HasWatched<T>) {
      const auto watched = total_as<typename T::Watched>(first, walk);
      if (watched.a.is_right()) return {watched.a.unbounded(), watched.b};
    }
    return total_as<T>(first, walk);
  }

 private:
  template <class Total>
  __device__ Total total_as(const auto& first, auto walk) const {
    Total total = detail::convert<Total>(first);
    walk([&](const auto& item) { total = extend(total, item); });
    return total;
  }

  template <class Named, class Inner>
  __device__ static T apply(AccumulatingIn<Named, Inner>& wrapped, const T& a, const T& b) {
    return apply(wrapped.op, a, b);
  }

  template <class Bare>
  __device__ static T apply(Bare& bare, const T& a, const T& b) {
    if constexpr (Unbounded<T>) {
      return a.then(b);
    } else if constexpr (requires { bare(a, b); }) {
      return detail::convert<T>(bare(a, b));
    } else {
      static_assert(sizeof(Bare) == 0,
                    "the operator must take the accumulator, which for a 16-bit float is float; or name "
                    "another with accumulate_in<T>(op)");
      return a;
    }
  }
};

}  // namespace rowbench::detail
