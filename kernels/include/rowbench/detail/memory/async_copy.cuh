// Asynchronous copies of 16-byte-aligned ranges between global and shared memory. This is the only file with
// Hopper's instructions: there one thread issues a TMA bulk copy that completes on an mbarrier, and elsewhere
// all threads issue cp.async. Defining ROWBENCH_PORTABLE forces the second way. The whole block calls every
// function.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstddef>
#include <cstdint>

#if __CUDA_ARCH__ >= 900 && !defined(ROWBENCH_PORTABLE)
#define ROWBENCH_BULK_COPY 1
#else
#define ROWBENCH_BULK_COPY 0
#endif

namespace rowbench::detail::async_copy {

inline constexpr int granule = 16;

/// An mbarrier in shared memory. Each batch of loads is one of its phases.
struct Barrier {
  std::uint64_t state;
};

#if ROWBENCH_BULK_COPY

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ inline std::uint64_t evict_first() {
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
  return policy;
}

/// Whether this thread's warp has anything to do in `load`, `store` and `prefetch`.
__device__ inline bool takes_part() { return threadIdx.x < 32; }

__device__ inline void begin_loads(Barrier& barrier) {
  if (threadIdx.x != 0) return;
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared_address(&barrier)) : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// With `read_once`, L2 gives up these lines before any others.
__device__ inline void load(std::byte* shared, const std::byte* global, int bytes, Barrier& barrier,
                            bool read_once) {
  if (threadIdx.x != 0 || bytes == 0) return;
  asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(shared_address(&barrier)), "r"(bytes)
               : "memory");
  if (read_once) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1], %2, "
        "[%3], %4;" ::"r"(shared_address(shared)),
        "l"(global), "r"(bytes), "r"(shared_address(&barrier)), "l"(evict_first())
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
            shared_address(shared)),
        "l"(global), "r"(bytes), "r"(shared_address(&barrier))
        : "memory");
  }
}

/// Also a block barrier.
__device__ inline void await_loads(Barrier& barrier, int batch) {
  const unsigned address = shared_address(&barrier);
  if (threadIdx.x == 0) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address) : "memory");
  __syncthreads();
  for (int done = 0; done == 0;) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : "r"(address), "r"(batch & 1)
                 : "memory");
  }
}

/// A block barrier, after which `store` sees what the block wrote to shared memory, and `load` may replace
/// it.
__device__ inline void fence_and_sync() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

__device__ inline void store(std::byte* global, const std::byte* shared, int bytes) {
  if (threadIdx.x != 0 || bytes == 0) return;
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(global),
               "r"(shared_address(shared)), "r"(bytes)
               : "memory");
}

/// Keeps the block, and so its shared memory, alive until the stores have read it.
__device__ inline void await_stores() {
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

__device__ inline void prefetch(const std::byte* global, int bytes) {
  if (threadIdx.x != 0 || bytes == 0) return;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(global), "r"(bytes));
}

#else

__device__ inline bool takes_part() { return true; }

__device__ inline void begin_loads(Barrier&) {}

__device__ inline void load(std::byte* shared, const std::byte* global, int bytes, Barrier&, bool) {
#pragma unroll 4
  for (int at = threadIdx.x * granule; at < bytes; at += blockDim.x * granule) {
    __pipeline_memcpy_async(shared + at, global + at, granule);
  }
}

__device__ inline void await_loads(Barrier&, int) {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

__device__ inline void fence_and_sync() { __syncthreads(); }

__device__ inline void store(std::byte* global, const std::byte* shared, int bytes) {
#pragma unroll 4
  for (int at = threadIdx.x * granule; at < bytes; at += blockDim.x * granule) {
    *reinterpret_cast<uint4*>(global + at) = *reinterpret_cast<const uint4*>(shared + at);
  }
}

__device__ inline void await_stores() {}

__device__ inline void prefetch(const std::byte* global, int bytes) {
  constexpr int line = 128;
  for (int at = threadIdx.x * line; at < bytes; at += blockDim.x * line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(global + at));
  }
}

#endif

}  // namespace rowbench::detail::async_copy
