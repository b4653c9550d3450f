#pragma once

#include <new>

#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/core/tuning.hpp>
#include <rowbench/detail/core/values.cuh>
#include <rowbench/detail/memory/tile_image.cuh>

namespace rowbench::detail {

/// A place for an item that is being read. Each field of a tuple has a register to itself, since packing them
/// would wait for this read before the next began.
template <class In>
using Arriving = Uninitialized<ValueOf<In>>;

template <class In>
ROWBENCH_HOST_DEVICE constexpr int column_batch(int most) {
  constexpr int register_bytes = sizeof(ValueOf<In>) * ceil_div(4, TileImage<In>::narrowest_bytes);
  return clamped(direct_tuning.batch_bytes / register_bytes, 1, most);
}

/// With `Once`, nothing will read these again. It steps by adding, which takes half the instructions that
/// indexing does.
template <bool Once, int J = 0, int Batch, class In>
__device__ void read_batch(Arriving<In> (&values)[Batch], In items, std::int64_t stride, int count) {
  if (J < count)
    new (&values[J].value) ValueOf<In>(Once ? detail::read_item_once(items) : detail::read_item(items));
  if constexpr (J + 1 < Batch) detail::read_batch<Once, J + 1>(values, items + stride, stride, count);
}

/// Calls `visit(line, item)` in order for `count` items of global memory that lie `stride` apart. Up to
/// `Most` reads are in flight.
template <int Most, class In, class Visit>
__device__ void read_column(In items, std::int64_t stride, int count, Visit visit) {
  constexpr int batch = column_batch<In>(Most);
#pragma unroll 1
  for (int first = 0; first < count; first += batch) {
    Arriving<In> values[batch];
    detail::read_batch<false>(values, items + first * stride, stride, count - first);
#pragma unroll
    for (int j = 0; j < batch && first + j < count; ++j) visit(first + j, values[j].value);
  }
}

}  // namespace rowbench::detail
