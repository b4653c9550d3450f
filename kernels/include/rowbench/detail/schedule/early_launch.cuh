// Programmatic dependent launch: from Hopper on, a kernel's blocks can start while the kernel before it still
// runs, and wait for it only where they need its results. That hides a launch's latency.
#pragma once

#include <rowbench/detail/core/architectures.hpp>
#include <rowbench/detail/memory/async_copy.cuh>

namespace rowbench::detail {

/// Whether code for that architecture waits in `await_previous_kernel`.
constexpr bool can_start_early([[maybe_unused]] int architecture) {
#ifdef ROWBENCH_PORTABLE
  return false;
#else
  return architecture >= hopper;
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
