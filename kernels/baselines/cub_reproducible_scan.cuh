// CUB's scan whose floats are the same from run to run. It takes one row, and only sums.
#pragma once

#include <cub/version.cuh>

#define ROWBENCH_HAS_CUB_REPRODUCIBLE (CUB_VERSION >= 300500)
#if ROWBENCH_HAS_CUB_REPRODUCIBLE

#include <cuda/execution>
#include <cuda/memory_resource>

#include <baselines/cub_scan.cuh>

namespace rowbench::baselines {

/// This scan takes its scratch only from a memory resource. So that no allocation is timed, this one hands
/// out the harness's. Without any it notes the size and refuses, which ends the call before it launches.
struct PreparedScratch {
  void* memory;
  std::size_t* bytes;

  void* allocate_sync(std::size_t wanted, std::size_t /*alignment*/) const {
    *bytes = wanted;
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
  void* allocate(cuda::stream_ref, std::size_t wanted, std::size_t alignment) const {
    return allocate_sync(wanted, alignment);
  }
  void deallocate_sync(void*, std::size_t, std::size_t) const noexcept {}
  void deallocate(cuda::stream_ref, void*, std::size_t, std::size_t) const noexcept {}

  bool operator==(const PreparedScratch&) const = default;
  friend void get_property(const PreparedScratch&, cuda::mr::device_accessible) {}
};

template <class Task>
Call cub_reproducible_scan(const CallArguments auto& call, Task task) {
  return cub_route(
      call, [=, items = item_count(call)](void* scratch, std::size_t& bytes, cudaStream_t stream) {
        const cuda::std::execution::env environment{
            cuda::stream_ref{stream},
            cuda::std::execution::prop{cuda::mr::get_memory_resource, PreparedScratch{scratch, &bytes}},
            cuda::execution::require(cuda::execution::determinism::run_to_run)};
        cudaError_t status{};
        if constexpr (Task::inclusive) {
          status = cub::DeviceScan::InclusiveScan(task.in, task.out, task.op, items, environment);
        } else {
          status = cub::DeviceScan::ExclusiveScan(task.in, task.out, task.op, task.init, items, environment);
        }
        return scratch == nullptr && status == cudaErrorMemoryAllocation ? cudaSuccess : status;
      });
}

}  // namespace rowbench::baselines

#endif
