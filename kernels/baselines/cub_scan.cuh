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

template <class Task, class Same = cuda::std::equal_to<>>
Call cub_scan_by_key(const CallArguments auto& call, Task task, auto keys, Same same = {}) {
  return cub_route(call,
                   [=, items = item_count(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
                     if constexpr (Task::inclusive) {
                       return cub::DeviceScan::InclusiveScanByKey(scratch, bytes, keys, task.in, task.out,
                                                                  task.op, items, same, stream);
                     } else {
                       return cub::DeviceScan::ExclusiveScanByKey(scratch, bytes, keys, task.in, task.out,
                                                                  task.op, task.init, items, same, stream);
                     }
                   });
}

template <class Task>
Call cub_scan_by_key(const CallArguments auto& call, Task task) {
  return with_keys(call, [&](auto keys) { return cub_scan_by_key(call, task, keys); });
}

struct LaterIsNoHead {
  __host__ __device__ bool operator()(std::uint8_t /*earlier*/, std::uint8_t later) const {
    return later == 0;
  }
};

/// The flags serve as keys, of which it then reads a quarter as many bytes.
template <class Task>
Call cub_scan_by_flags(const CallArguments auto& call, Task task, const std::uint8_t* flags) {
  return cub_scan_by_key(call, task, flags, LaterIsNoHead{});
}

#if ROWBENCH_HAS_CUB_SEGMENTED
template <class Task>
Call cub_segmented_scan(const CallArguments auto& call, Task task) {
  const auto offsets = offsets_of(call), ends = ends_of(call);
  return cub_route(call, [=, rows = row_count(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    if constexpr (Task::inclusive) {
      return cub::DeviceSegmentedScan::InclusiveSegmentedScan(scratch, bytes, task.in, task.out, offsets,
                                                              ends, rows, task.op, stream);
    } else {
      return cub::DeviceSegmentedScan::ExclusiveSegmentedScan(scratch, bytes, task.in, task.out, offsets,
                                                              ends, rows, task.op, task.init, stream);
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
