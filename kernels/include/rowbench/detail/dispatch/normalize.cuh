// Chooses the kernel of `reduce_then_transform` by its layout and its order.
#pragma once

#include <rowbench/detail/canonical/canonical_jobs.cuh>
#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/dispatch/reduce.cuh>
#include <rowbench/detail/dispatch/scan.cuh>
#include <rowbench/detail/tiled/normalize_job.cuh>

namespace rowbench::detail {

/// What is done to each row: `function(item, summarize(its total, its length))`.
template <class Reduction, class Summarize, class Function>
struct Normalization {
  Reduction reduction;
  Summarize summarize;
  Function function;
};

template <class Init, class Op, class Term, class Summarize, class Function>
auto normalization(Init init, Op op, Term term, Summarize summarize, Function function) {
  return Normalization<TransformReduction<Init, Op, Term>, Summarize, Function>{
      {{}, init, {op}, term}, summarize, function};
}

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
  if constexpr (std::same_as<Layout, Rows>) {
    return in_tiles(layout, Adjacent<>{layout.items()});
  } else if constexpr (std::same_as<Layout, PitchedRows>) {
    return in_tiles(layout.packed(), Pitched<>::of(layout));
  } else if constexpr (std::same_as<Layout, VectorRows>) {
    static_assert(!IsCanonical, "in the canonical order, normalising takes Rows or PitchedRows");
    return launch(
        VectorReduceJob<In, Out, Reduction>{work.reduction, in, out, {layout.rows.items(), layout.inner}},
        layout);
  } else {
    if (is_packed(layout) || execution.covers_smaller) {
      const cudaError_t status =
          detail::normalize_in<IsCanonical>(in, out, layout.packed(), work, execution, device);
      if (status != cudaSuccess || !execution.covers_smaller) return status;
    }
    return detail::normalize_in<IsCanonical>(in, out, VectorRows{{layout.outer, layout.length}, layout.inner},
                                             work, execution, device);
  }
}

template <bool IsCanonical = false, class In, class Out, class Layout, class Work>
cudaError_t normalize(In in, Out out, const Layout& layout, const Work& work, const Execution& execution,
                      const DeviceLimits& device = DeviceLimits::current()) {
  return detail::normalize_in<IsCanonical>(detail::first_of(in), detail::first_of(out),
                                           detail::resolve<false>(layout, in, out), work, execution, device);
}

}  // namespace rowbench::detail
