// Chooses a scan's kernel by its layout. Only the kernels that a layout can need are compiled.
#pragma once

#include <rowbench/detail/columns/column_scan_job.cuh>
#include <rowbench/detail/core/misuse.cuh>
#include <rowbench/detail/dispatch/by_layout.cuh>
#include <rowbench/detail/vectors/vector_jobs.cuh>

namespace rowbench::detail {

inline int store_piece_for(const Rows& rows, int item_bytes, const DeviceLimits& device) {
  const bool is_large = rows.items() > std::int64_t{least_l2s_for_pieces} * device.l2_bytes / item_bytes;
  return is_large && !rows.ragged() ? store_piece_bytes : 0;
}

/// The iterators are unwrapped.
template <bool Backward, class In, class Out, class Op, class Init>
struct ScanCall {
  In in;
  Out out;
  Init init;
  Op op;
  const Execution& execution;
  const DeviceLimits& device;

  cudaError_t on(const auto& layout) const {
    return detail::by_layout<Backward>(
        layout, execution, [&](const Rows& rows, auto placement) { return in_tiles(rows, placement); },
        [&](const auto& strided) { return across(strided); });
  }

  cudaError_t across(const Axis& axis) const {
    return detail::launch_columns(ColumnScanJob<In, Out, Op, Init>{in, out, {op}, init, Backward}, axis,
                                  device, execution);
  }

  cudaError_t across(const VectorRows& vectors) const {
    const VectorScanJob<In, Out, Op, Init, Backward> job{
        {in, out, {op}, init, 0, {vectors.rows.items(), vectors.inner}}};
    return detail::launch_rows(job, vectors, device, execution);
  }

  template <class Flags>
  cudaError_t on(const HeadFlags<Flags>& flags) const {
    const auto marks = detail::unwrap_whole(flags.flags);
    return marked(flags.items, FlaggedHeads<std::decay_t<decltype(marks)>>{marks});
  }

  template <class Keys, class Predicate>
  cudaError_t on(const EqualKeys<Keys, Predicate>& keys) const {
    const auto marks = detail::unwrap_whole(keys.keys);
    return marked(keys.items, KeyedHeads<std::decay_t<decltype(marks)>, Predicate>{marks, keys.equal});
  }

  template <class Heads>
  cudaError_t marked(std::int64_t items, Heads heads) const {
    return in_tiles({1, items}, Marked<Backward, Heads>{{items}, heads});
  }

  template <class Placement>
  cudaError_t in_tiles(const Rows& rows, Placement placement) const {
    using Job = ScanJob<In, Out, Op, Init, Placement>;
    return detail::launch_rows(
        Job{in, out, {op}, init, store_piece_for(rows, Job::Images::OutImage::item_bytes, device), placement},
        rows, device, execution);
  }
};

template <bool Backward = false, class In, class Out, class Layout, class Op, class Init>
cudaError_t scan(In in, Out out, const Layout& layout, Init init, Op op, const Execution& execution,
                 const DeviceLimits& device = DeviceLimits::current()) {
  if constexpr (has_no_stream<Init, Op>()) {
    const ScanCall<Backward, FirstOf<In>, FirstOf<Out>, Op, Init> call{
        detail::first_of(in), detail::first_of(out), init, op, execution, device};
    return call.on(detail::resolve<false>(layout, in, out));
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace rowbench::detail
