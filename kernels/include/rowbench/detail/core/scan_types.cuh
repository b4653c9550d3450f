// The types in which a scan accumulates.
#pragma once

#include <rowbench/detail/core/iterators.cuh>

namespace rowbench::detail {

/// In place of an exclusive scan's initial value.
struct Inclusive {};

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

template <class In, class Out, class Init>
struct ScanTotal {
  using Seed = cuda::std::conditional_t<cuda::std::is_same_v<Init, Inclusive>, ValueOf<In>, Init>;
  using Type = typename Promote<typename Promote<Seed, ValueOf<In>>::Type, ValueOf<Out>>::Type;
};

template <class In, class Out, class Op, class Init>
using TotalOfScan = typename Accumulation<Op, typename ScanTotal<In, Out, Init>::Type>::Total;

}  // namespace rowbench::detail
