// Normalises short regular rows of wide vectors, which would leave a tile's strip mostly empty. A thread
// walks its column twice, and the second time finds it in the caches.
#pragma once

#include <rowbench/detail/core/normalizations.cuh>
#include <rowbench/detail/memory/scratch.cuh>
#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/detail/vectors/read_column.cuh>
#include <rowbench/layouts.hpp>

namespace rowbench::detail {

inline bool has_short_columns(const VectorRows& vectors, const DeviceLimits& device) {
  const Rows& rows = vectors.rows;
  const auto holds = [&](ShortColumns limits) {
    return vectors.inner >= limits.least_inner && rows.columns() <= limits.most_items &&
           rows.count() * vectors.inner >= std::int64_t{device.sms} * limits.least_per_sm;
  };
  return vectors.valid() && !rows.ragged() && rows.columns() > 0 &&
         (holds(short_columns) || holds(many_short_columns));
}

template <int Batch, class In, class Out, class Work>
__device__ void normalize_column(In in, Out out, const Work& work, int length, std::int64_t stride) {
  const auto& reduction = work.reduction;
  using Total = typename decltype(Work::reduction)::Total;
  Total total = blank<Total>();
  detail::read_column<Batch>(in, stride, length, [&](int line, const auto& value) {
    total = detail::with_item(reduction.op, total, reduction.term(value, line), line == 0);
  });
  const auto summary =
      detail::convert<Total>(work.summarize(reduction.close(total, 0), std::int64_t{length}));
  detail::read_column<Batch>(in, stride, length, [&](int line, const auto& value) {
    detail::write_item(out, line * stride, detail::with_summary(work.function, value, summary));
  });
}

template <class In, class Out, class Work>
__global__ void normalize_columns(In in, Out out, const __grid_constant__ Work work, Axis axis) {
  const std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x, row = index / axis.inner;
  if (row >= axis.outer) return;
  const std::int64_t first = index + row * (axis.length - 1) * axis.inner;
  // A batch takes its time whether or not it is full.
  const auto length = static_cast<int>(axis.length);
  if (length <= 4) return detail::normalize_column<4>(in + first, out + first, work, length, axis.inner);
  if (length <= 8) return detail::normalize_column<8>(in + first, out + first, work, length, axis.inner);
  detail::normalize_column<16>(in + first, out + first, work, length, axis.inner);
}

template <class In, class Out, class Work>
cudaError_t launch_short_columns(In in, Out out, const VectorRows& vectors, const Work& work,
                                 const Execution& execution) {
  constexpr int threads = 256;
  const Axis axis{vectors.rows.count(), vectors.rows.columns(), vectors.inner};
  return with_scratch(execution, 0, [&](void*) {
    return detail::launch(
        normalize_columns<In, Out, Work>,
        {ceil_div<std::int64_t>(axis.outer * axis.inner, threads), threads, execution.stream}, in, out, work,
        axis);
  });
}

}  // namespace rowbench::detail
