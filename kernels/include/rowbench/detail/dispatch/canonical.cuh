// Chooses a kernel for the canonical order by the layout.
#pragma once

#include <rowbench/detail/canonical/canonical_jobs.cuh>
#include <rowbench/detail/dispatch/scan.cuh>

namespace rowbench::detail {

template <bool Backward = false, class In, class Out, class Layout, class Init, class Op>
cudaError_t canonical_scan(In in, Out out, const Layout& layout, Init init, Op op, const Execution& execution,
                           const DeviceLimits& device = DeviceLimits::current()) {
  if constexpr (has_no_stream<Init, Op>()) {
    using From = FirstOf<In>;
    using To = FirstOf<Out>;
    const From from = detail::first_of(in);
    const To to = detail::first_of(out);
    return detail::by_layout<Backward>(
        detail::resolve<false>(layout, in, out), execution,
        [&](const Rows& rows, auto placement) {
          using Job = CanonicalScanJob<From, To, Op, Init, decltype(placement)>;
          return detail::launch_rows(Job{from,
                                         to,
                                         {op},
                                         init,
                                         store_piece_for(rows, Job::Images::OutImage::item_bytes, device),
                                         placement},
                                     rows, device, execution);
        },
        [&](const auto& axis) {
          static_assert(std::same_as<decltype(axis), const Axis&>, "the canonical order takes no VectorRows");
          using Job = CanonicalColumnScanJob<From, To, Op, Init, Backward>;
          return detail::launch_canonical_columns(Job{from, to, {op}, init}, axis, device, execution);
        });
  } else {
    return cudaErrorInvalidValue;
  }
}

template <class In, class Out, class Layout, class Reduction>
cudaError_t canonical_reduce(In in, Out out, const Layout& layout, Reduction reduction,
                             const Execution& execution,
                             const DeviceLimits& device = DeviceLimits::current()) {
  using From = FirstOf<In>;
  using To = FirstOf<Out>;
  const From from = detail::first_of(in);
  const To to = detail::first_of(out);
  return detail::by_layout<false>(
      detail::resolve<true>(layout, in, out), execution,
      [&](const Rows& rows, auto placement) {
        using Job = CanonicalReduceJob<From, To, Reduction, decltype(placement)>;
        return detail::launch_rows(Job{reduction, from, to, placement}, rows, device, execution);
      },
      [&](const auto& axis) {
        using Job = CanonicalColumnReduceJob<From, To, Reduction>;
        return detail::launch_canonical_columns(Job{reduction, from, to}, axis, device, execution);
      });
}

}  // namespace rowbench::detail
