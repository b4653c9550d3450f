#pragma once

#include <cub/device/device_scan.cuh>

#include <baselines/keys.cuh>
#include <baselines/scan_task.cuh>
#include <baselines/widen.cuh>

#define ROWBENCH_HAS_CUB_SEGMENTED (CUB_VERSION >= 300300)
#if ROWBENCH_HAS_CUB_SEGMENTED
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace rowbench::baselines {

template <class Task>
Call cub_scan_by_key(const CallArguments auto& call, Task task) {
  return with_keys(call, [&](auto keys) {
    return cub_route(call,
                     [=, items = item_count(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
                       const cuda::std::equal_to<> same;
                       if constexpr (Task::inclusive) {
                         return cub::DeviceScan::InclusiveScanByKey(scratch, bytes, keys, task.in, task.out,
                                                                    task.op, items, same, stream);
                       } else {
                         return cub::DeviceScan::ExclusiveScanByKey(scratch, bytes, keys, task.in, task.out,
                                                                    task.op, task.init, items, same, stream);
                       }
                     });
  });
}

#if ROWBENCH_HAS_CUB_SEGMENTED
template <class Task>
Call cub_segmented_scan(const CallArguments auto& call, Task task) {
  const auto offsets = offsets_of(call);
  return cub_route(call, [=, rows = row_count(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    if constexpr (Task::inclusive) {
      return cub::DeviceSegmentedScan::InclusiveSegmentedScan(scratch, bytes, task.in, task.out, offsets,
                                                              offsets + 1, rows, task.op, stream);
    } else {
      return cub::DeviceSegmentedScan::ExclusiveSegmentedScan(scratch, bytes, task.in, task.out, offsets,
                                                              offsets + 1, rows, task.op, task.init, stream);
    }
  });
}
#endif

template <class Task>
Call looped_scan(const CallArguments auto& call, Task task) {
  return looped_cub_route(call, [=](void* scratch, std::size_t& bytes, cudaStream_t stream, int,
                                    std::int64_t begin, int length) {
    const auto in = widened(task.in + begin);
    if constexpr (Task::inclusive) {
      return cub::DeviceScan::InclusiveScan(scratch, bytes, in, task.out + begin, task.op, length, stream);
    } else {
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, in, task.out + begin, task.op, task.init, length,
                                            stream);
    }
  });
}

}  // namespace rowbench::baselines
