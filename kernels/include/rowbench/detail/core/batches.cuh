#pragma once

#include <cuda/std/utility>

#include <rowbench/detail/core/tuning.hpp>

namespace rowbench::detail {

/// Shares the indices below `count` among the block's threads, which call `use(i, make(i))` once for each. A
/// batch is made before any of it is used, so that its reads overlap, whatever `use` writes to.
template <int Batch = batch_items, class Make, class Use>
__device__ void for_each_in_batches(int count, Make make, Use use, int i = threadIdx.x) {
  using Value = decltype(make(0));
  constexpr int batch = clamped<int>(batch_bytes / sizeof(Value), 1, Batch);
  const int stride = blockDim.x;
#pragma unroll 1
  for (; i + (batch - 1) * stride < count; i += batch * stride) {
    [&]<int... J>(cuda::std::integer_sequence<int, J...>) {
      const Value values[]{make(i + J * stride)...};
      (use(i + J * stride, values[J]), ...);
    }
    (cuda::std::make_integer_sequence<int, batch>{});
  }
  if constexpr (batch > 1) detail::for_each_in_batches<ceil_div(batch, 3)>(count, make, use, i);
}

/// As that for one thread, which takes the indices from `i` to `end` in order.
template <class Make, class Use>
__device__ void for_each_in_order(int i, int end, Make make, Use use) {
  using Value = decltype(make(0));
  constexpr int batch = shared_batch(sizeof(Value));
#pragma unroll 1
  for (; i + batch <= end; i += batch) {
    [&]<int... J>(cuda::std::integer_sequence<int, J...>) {
      const Value values[]{make(i + J)...};
      (use(i + J, values[J]), ...);
    }
    (cuda::std::make_integer_sequence<int, batch>{});
  }
#pragma unroll 1
  for (; batch > 1 && i < end; ++i) use(i, make(i));
}

}  // namespace rowbench::detail
