// Chooses the kernel of `reduce_then_transform` by its layout and its order.
#pragma once

#include <rowbench/detail/canonical/canonical_jobs.cuh>
#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/dispatch/reduce.cuh>
#include <rowbench/detail/dispatch/scan.cuh>
#include <rowbench/detail/tiled/normalize_job.cuh>
#include <rowbench/detail/vectors/short_normalize.cuh>
#include <rowbench/detail/vectors/two_pass_normalize.cuh>

namespace rowbench::detail {

template <bool IsCanonical, class In, class Out, class Layout, class Reduction, class Summarize,
          class Function>
cudaError_t normalize_in(In in, Out out, const Layout& layout,
                         const Normalization<Reduction, Summarize, Function>& work,
                         const Execution& execution, const DeviceLimits& device) {
  const auto launch = [&]<class Reducer>(const Reducer& reducer, const auto& rows, int store_piece = 0) {
    using Job = NormalizeJob<Reducer, Summarize, Function>;
    return detail::launch_rows(Job{reducer, work.summarize, work.function, store_piece}, rows, device,
                               execution);
  };
  const auto in_tiles = [&]<class Placement>(const Rows& rows, Placement placement) {
    using Reducer = std::conditional_t<IsCanonical, CanonicalReduceJob<In, Out, Reduction, Placement, true>,
                                       ReduceJob<In, Out, Reduction, Placement>>;
    return launch(Reducer{work.reduction, in, out, placement}, rows,
                  store_piece_for(rows, Reducer::Image::narrowest_bytes, device));
  };
  return detail::by_layout<false>(layout, execution, in_tiles, [&](const auto& strided) {
    static_assert(!IsCanonical || sizeof strided == 0,
                  "in the canonical order, normalising takes Rows or PitchedRows");
    const auto vectors = detail::as_vectors(strided);
    const TwoPasses<In, Out, Normalization<Reduction, Summarize, Function>> passes{in, out, work, vectors};
    if (!execution.covers_smaller) {
      if (detail::has_short_columns(vectors, device))
        return detail::launch_short_columns(in, out, vectors, work, execution);
      if (passes.are_quicker(device)) return detail::launch_two_passes(passes, device, execution);
    } else if (passes.most_rows(device) > 0) {
      if (const cudaError_t status = detail::launch_two_passes(passes, device, execution)) return status;
    }
    return launch(
        VectorReduceJob<In, Out, Reduction>{work.reduction, in, out, {vectors.rows.items(), vectors.inner}},
        vectors);
  });
}

template <bool IsCanonical = false, class In, class Out, class Layout, class Work>
cudaError_t normalize(In in, Out out, const Layout& layout, const Work& work, const Execution& execution,
                      const DeviceLimits& device = DeviceLimits::current()) {
  return detail::normalize_in<IsCanonical>(detail::first_of(in), detail::first_of(out),
                                           detail::resolve<false>(layout, in, out), work, execution, device);
}

}  // namespace rowbench::detail
