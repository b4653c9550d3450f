// What a scan or a reduction takes: iterators with a layout, or mdspans with the number of an axis.
#pragma once

#include <utility>

#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/layouts.hpp>

namespace rowbench {

/// A `cuda::std::mdspan` of device memory, whose accessor is plain.
template <class T>
concept DeviceMdspan = requires(const T array) {
  requires std::is_pointer_v<decltype(+array.data_handle())> && std::is_reference_v<typename T::reference>;
  array.extent(0);
  array.is_exhaustive();
};

template <class T>
concept DeviceArray = DeviceMdspan<T> || DeviceIterator<T>;

namespace detail {

template <class T>
inline constexpr bool is_marking = false;
template <class Flags>
inline constexpr bool is_marking<HeadFlags<Flags>> = true;
template <class Keys, class Predicate>
inline constexpr bool is_marking<EqualKeys<Keys, Predicate>> = true;

}  // namespace detail

template <class Layout, class In>
concept ReductionLayout = (DeviceMdspan<In> && std::integral<Layout>) ||
                          (!DeviceMdspan<In> &&
                           (std::convertible_to<const Layout&, Rows> || std::same_as<Layout, Axis> ||
                            std::same_as<Layout, PitchedRows> || std::same_as<Layout, VectorRows>));

template <class Layout, class In>
concept ScanLayout = ReductionLayout<Layout, In> ||(!DeviceMdspan<In> && detail::is_marking<Layout>);

namespace detail {

/// Whether what follows two iterators is no layout.
template <class It, class... Rest>
inline constexpr bool lacks_layout = !DeviceMdspan<It>;
template <class It, class Third, class... Rest>
inline constexpr bool lacks_layout<It, Third, Rest...> = !DeviceMdspan<It> && !ScanLayout<Third, It>;

template <class Array>
auto first_of(Array array) {
  if constexpr (DeviceMdspan<Array>) {
    return array.data_handle();
  } else {
    return detail::unwrap(array);
  }
}

template <class Array>
using FirstOf = decltype(detail::first_of(cuda::std::declval<Array>()));

/// What an array's items accumulate in.
template <class Array>
using WideItemOf = Widened<ValueOf<FirstOf<Array>>>;

/// The operator of a reduction of plain items, which accumulates in a type that holds them and `Init`.
template <class Array, class Init, class Op>
auto for_items_of(Op op) {
  using Common = typename Promote<Init, ValueOf<FirstOf<Array>>>::Type;
  if constexpr (std::same_as<Common, Widened<Init>>) {
    return op;
  } else {
    return rowbench::accumulate_in<Common>(op);
  }
}

/// Whether an output has no gaps, and the extents and the order of `in`, but for the axis that a reduction
/// drops or keeps with an extent of 1.
template <class In, class Out>
bool fits(const In& in, const Out& out, int axis, bool reduces) {
  constexpr int rank = In::rank(), out_rank = Out::rank();
  if (out_rank != rank && (!reduces || out_rank != rank - 1)) return false;
  if constexpr (out_rank > 0) {
    for (int to = 0; to < out_rank; ++to) {
      const int from = out_rank < rank && to >= axis ? to + 1 : to;
      const std::int64_t extent = reduces && from == axis ? 1 : in.extent(from), stride = in.stride(from);
      if (static_cast<std::int64_t>(out.extent(to)) != extent) return false;
      const std::int64_t dropped = reduces && in.stride(from) > in.stride(axis) ? in.extent(axis) : 1;
      if (extent > 1 && !in.empty() && static_cast<std::int64_t>(out.stride(to)) * dropped != stride)
        return false;
    }
  }
  return out.empty() || out.is_exhaustive();
}

/// The layout itself, or for mdspans the Axis that it names, which is invalid if they do not fit.
template <bool Reduces, class Layout, class In, class... Outs>
auto resolve(const Layout& layout, const In& in, const Outs&... outs) {
  if constexpr (DeviceMdspan<In>) {
    static_assert((DeviceMdspan<Outs> && ...) && In::rank() > 0,
                  "an axis needs mdspans for input and output");
    constexpr int rank = In::rank();
    constexpr Axis invalid{-1, -1, -1};
    if (std::cmp_less(layout, -rank) || std::cmp_greater_equal(layout, rank)) return invalid;
    const int axis = (static_cast<int>(layout) + rank) % rank;
    if (!(in.empty() || in.is_exhaustive()) || !(detail::fits(in, outs, axis, Reduces) && ...))
      return invalid;
    Axis along{1, static_cast<std::int64_t>(in.extent(axis)), 1};
    for (int other = 0; other < rank; ++other) {
      if (other != axis) (in.stride(other) < in.stride(axis) ? along.inner : along.outer) *= in.extent(other);
    }
    return along;
  } else if constexpr (std::convertible_to<const Layout&, Rows>) {
    const Rows rows = layout;
    return rows;
  } else {
    return layout;
  }
}

/// Whether an axis is, or is as good as, one row after another.
inline bool is_packed(const Axis& axis) {
  return axis.inner == 1 || axis.length == 1 || axis.packed().items() <= 0;
}

}  // namespace detail
}  // namespace rowbench
