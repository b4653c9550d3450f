// Programmatic dependent launch: from Hopper on, a kernel's blocks can start while the kernel before it still
// runs, and wait for it only where they need its results. That hides a launch's latency.
#pragma once

#include <rowbench/detail/memory/async_copy.cuh>

namespace rowbench::detail {

/// Whether the code that this device runs for the kernel waits in `await_previous_kernel`. That compiled from
/// an older GPU's PTX does not.
template <auto Kernel>
bool can_start_early([[maybe_unused]] int device) {
#ifdef ROWBENCH_PORTABLE
  return false;
#else
  thread_local int known_device = -1, ptx_version = 0;
  if (cudaFuncAttributes attributes; device != known_device) {
    ptx_version = cudaFuncGetAttributes(&attributes, Kernel) == cudaSuccess ? attributes.ptxVersion : 0;
    known_device = device;
  }
  return ptx_version >= 90;
#endif
}

__device__ inline void let_next_kernel_start() {
#if ROWBENCH_BULK_COPY
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Returns once that kernel has ended, and its writes can be seen.
__device__ inline void await_previous_kernel() {
#if ROWBENCH_BULK_COPY
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace rowbench::detail
