// The types in which a scan accumulates.
#pragma once

#include <rowbench/detail/core/iterators.cuh>

namespace rowbench::detail {

/// In place of an exclusive scan's initial value.
struct Inclusive {};

template <class In, class Out, class Init>
struct ScanTotal {
  using Seed = cuda::std::conditional_t<cuda::std::is_same_v<Init, Inclusive>, ValueOf<In>, Init>;
  using Type = typename Promote<typename Promote<Seed, ValueOf<In>>::Type, ValueOf<Out>>::Type;
};

template <class In, class Out, class Op, class Init>
using TotalOfScan = TotalFor<Op, typename ScanTotal<In, Out, Init>::Type>;

}  // namespace rowbench::detail
