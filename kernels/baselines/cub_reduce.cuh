#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/discard_iterator.h>

#include <baselines/keys.cuh>
#include <baselines/reduce_task.cuh>
#include <baselines/tabulate.cuh>
#include <baselines/widen.cuh>
#include <rowbench/detail/memory/prefetch_items.cuh>

#define ROWBENCH_HAS_CUB_FIXED (CUB_VERSION >= 300100)

namespace rowbench::baselines {

template <class Task>
Call cub_reduce_by_offsets(const CallArguments auto& call, Task task) {
  const auto offsets = offsets_of(call), ends = ends_of(call);
  const auto out = make_tabulate_output_iterator(row_writer(call, task));
  const int rows = row_count(call);
#if CUB_VERSION >= 300400
  // Told the longest row, CUB gives short ones to a thread or a warp. Its public C++ call cannot pass that
  // on.
  std::int64_t longest = 0;
  for (int row = 0; row < rows; ++row)
    longest = std::max(longest, begin_on_host(call, row + 1) - begin_on_host(call, row));
  return cub_route(call, [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::detail::segmented_reduce::dispatch(scratch, bytes, task.terms, out, rows, offsets, ends,
                                                   task.op, task.identity, longest, stream);
  });
#else
  return cub_route(call, [=](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceSegmentedReduce::Reduce(scratch, bytes, task.terms, out, rows, offsets, ends, task.op,
                                              task.identity, stream);
  });
#endif
}

#if ROWBENCH_HAS_CUB_FIXED
/// For regular rows.
template <class Task>
Call cub_reduce_fixed(const CallArguments auto& call, Task task) {
  const auto out = make_tabulate_output_iterator(row_writer(call, task));
  return cub_route(call,
                   [=, rows = device_rows(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
                     return cub::DeviceSegmentedReduce::Reduce(scratch, bytes, task.terms, out, rows.count(),
                                                               static_cast<int>(rows.columns()), task.op,
                                                               task.identity, stream);
                   });
}
#endif

template <class Task>
Call cub_reduce_by_key(const CallArguments auto& call, Task task) {
  int* run_count = call.template scratch<int>(1);
  return scattered(call, task, [&](auto* totals) {
    return with_keys(call, [&](auto keys) {
      return cub_route(
          call, [=, items = item_count(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
            return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, thrust::make_discard_iterator(),
                                                  task.terms, totals, run_count, task.op, items, stream);
          });
    });
  });
}

template <class Task>
Call looped_reduce(const CallArguments auto& call, Task task) {
  const auto out = make_tabulate_output_iterator(row_writer(call, task));
  return looped_cub_route(call, [=](void* scratch, std::size_t& bytes, cudaStream_t stream, int row,
                                    std::int64_t begin, int length) {
    const auto terms = widened(task.terms + begin);
    if constexpr (!detail::is_transform_iterator<std::remove_const_t<decltype(terms)>>) {
      return cub::DeviceReduce::Reduce(scratch, bytes, terms, out + row, length, task.op, task.identity,
                                       stream);
    } else {  // Given the function apart from its input, CUB loads whole vectors.
      return cub::DeviceReduce::TransformReduce(scratch, bytes, terms.base(), out + row, length, task.op,
                                                terms.functor(), task.identity, stream);
    }
  });
}

}  // namespace rowbench::baselines
