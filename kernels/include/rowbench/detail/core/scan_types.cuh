// The kinds of scan, which their `Init` tells apart, and the types in which they accumulate.
#pragma once

#include <rowbench/detail/core/iterators.cuh>

namespace rowbench::detail {

/// In place of an exclusive scan's initial value.
struct Inclusive {};

/// An inclusive scan whose rows start from `init(row)`. Along an axis a row's number is its place in the
/// results of a reduction.
template <class Init>
concept Seeded = std::derived_from<Init, Inclusive> && !std::same_as<Init, Inclusive>;

/// How a scan reads its items and writes its results. An exclusive scan may specialise it.
template <class Init>
struct ScanView {
  template <class Item>
  using Seed = cuda::std::conditional_t<std::derived_from<Init, Inclusive>, Item, Init>;
  template <class Total, class Item>
  using Result = Total;

  template <class Item>
  __device__ static const Item& term(const Item& item) {
    return item;
  }
  template <class Total, class Item>
  __device__ static const Total& result(const Total& before, const Item&, bool /*ends_row*/) {
    return before;
  }
};

template <class In, class Out, class Op, class Init>
using TotalOfScan =
    TotalFor<Op, typename Promote<
                     typename Promote<typename ScanView<Init>::template Seed<ValueOf<In>>, ValueOf<In>>::Type,
                     ValueOf<Out>>::Type>;

template <class In, class Out, class Op, class Init>
using ResultOfScan = typename ScanView<Init>::template Result<TotalOfScan<In, Out, Op, Init>, ValueOf<In>>;

}  // namespace rowbench::detail
