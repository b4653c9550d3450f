// Chooses a kernel for the canonical order by the layout.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <rowbench/detail/canonical/canonical_jobs.cuh>
#include <rowbench/detail/dispatch/scan.cuh>

namespace rowbench::detail {

struct PlaceAlong {
  Axis axis;

  __host__ __device__ std::int64_t operator()(std::int64_t item) const {
    const std::int64_t row = item / axis.length, outer = row / axis.inner;
    return (outer * axis.length + item - row * axis.length) * axis.inner + row - outer * axis.inner;
  }
};

/// The items of an unwrapped iterator, one row of an axis after another.
template <class It>
auto packed_along(const Axis& axis, It items) {
  return thrust::make_permutation_iterator(
      items, thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), PlaceAlong{axis}));
}

template <class... Its>
auto packed_along(const Axis& axis, Zip<Its...> zip) {
  return cuda::std::apply(
      [&](const Its&... part) {
        return Zip<decltype(detail::packed_along(axis, part))...>{{detail::packed_along(axis, part)...}};
      },
      zip.parts);
}

/// Calls `launch(view, rows, placement)`, where `view(iterator)` gives the items as the placement needs them.
template <class Layout, class Launch>
cudaError_t in_row_engine(const Layout& layout, Launch launch) {
  const cuda::std::identity plain;
  if constexpr (std::same_as<Layout, Rows>) {
    return launch(plain, layout, Adjacent<>{layout.items()});
  } else if constexpr (std::same_as<Layout, PitchedRows>) {
    return launch(plain, layout.packed(), Pitched<>::of(layout));
  } else {
    const Rows rows = layout.packed();
    if (is_packed(layout)) return detail::in_row_engine(rows, launch);
    return launch([&](auto items) { return detail::packed_along(layout, items); }, rows,
                  Adjacent<>{rows.items()});
  }
}

template <class In, class Out, class Layout, class Init, class Op>
cudaError_t canonical_scan(In in, Out out, const Layout& layout, Init init, Op op, const Execution& execution,
                           const DeviceLimits& device = DeviceLimits::current()) {
  if constexpr (has_no_stream<Init, Op>()) {
    return detail::in_row_engine(
        detail::resolve<false>(layout, in, out), [&](auto view, const Rows& rows, auto placement) {
          auto from = view(detail::first_of(in));
          auto to = view(detail::first_of(out));
          using Job = CanonicalScanJob<decltype(from), decltype(to), Op, Init, decltype(placement)>;
          return detail::launch_rows(Job{from, to, {op}, init, store_piece_for<Job>(rows, device), placement},
                                     rows, device, execution);
        });
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class In, class Out, class Layout, class Reduction>
cudaError_t canonical_reduce(In in, Out out, const Layout& layout, Reduction reduction,
                             const Execution& execution,
                             const DeviceLimits& device = DeviceLimits::current()) {
  return detail::in_row_engine(
      detail::resolve<true>(layout, in, out), [&](auto view, const Rows& rows, auto placement) {
        auto from = view(detail::first_of(in));
        using Job = CanonicalReduceJob<decltype(from), FirstOf<Out>, Reduction, decltype(placement)>;
        return detail::launch_rows(Job{reduction, from, detail::first_of(out), placement}, rows, device,
                                   execution);
      });
}

}  // namespace rowbench::detail
