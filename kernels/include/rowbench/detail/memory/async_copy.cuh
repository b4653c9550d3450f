// Asynchronous copies of 16-byte-aligned ranges between global and shared memory. From Hopper on, one thread
// issues a TMA bulk copy that completes on an mbarrier, and elsewhere all threads issue cp.async. Defining
// ROWBENCH_PORTABLE forces the second way. The whole block calls every function that does not say otherwise.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstddef>
#include <cstdint>

#include <rowbench/detail/core/basics.hpp>

#if __CUDA_ARCH__ >= 900 && !defined(ROWBENCH_PORTABLE)
#include <cuda/ptx>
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

/// Asks L2 for one line. Any one thread may call this.
__device__ inline void prefetch_line([[maybe_unused]] const void* global) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
#endif
}

#if ROWBENCH_BULK_COPY

namespace ptx = cuda::ptx;

// For `.shared::cluster`, which is all that PTX had before 8.6, sm_120 calls a routine of the driver.
#if __cccl_ptx_isa >= 860
#define ROWBENCH_OWN_SHARED ".shared::cta"
using OwnShared = ptx::space_shared_t;
#else
#define ROWBENCH_OWN_SHARED ".shared::cluster"
using OwnShared = ptx::space_cluster_t;
#endif

/// cuda::ptx has no cache hints.
__device__ inline void load_evicting_first(void* shared, const void* global, int bytes, Barrier& barrier) {
  const auto address = [](const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  };
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
  asm volatile(
      "cp.async.bulk" ROWBENCH_OWN_SHARED
      ".global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1], %2, [%3], %4;" ::"r"(address(shared)),
      "l"(global), "r"(bytes), "r"(address(&barrier)), "l"(policy)
      : "memory");
}

#undef ROWBENCH_OWN_SHARED

/// Whether this thread's warp has anything to do in `load`, `store` and `prefetch`.
__device__ inline bool takes_part() { return threadIdx.x < 32; }

__device__ inline void begin_loads(Barrier& barrier) {
  if (threadIdx.x != 0) return;
  ptx::mbarrier_init(&barrier.state, 1);
  ptx::fence_proxy_async(ptx::space_shared);
}

/// With `read_once`, L2 gives up these lines before any others.
__device__ inline void load(std::byte* shared, const std::byte* global, int bytes, Barrier& barrier,
                            bool read_once) {
  if (threadIdx.x != 0 || bytes == 0) return;
  ptx::mbarrier_expect_tx(ptx::sem_relaxed, ptx::scope_cta, ptx::space_shared, &barrier.state, bytes);
  if (read_once) return load_evicting_first(shared, global, bytes, barrier);
  ptx::cp_async_bulk(OwnShared{}, ptx::space_global, shared, global, bytes, &barrier.state);
}

/// Also a block barrier.
__device__ inline void await_loads(Barrier& barrier, int batch) {
  if (threadIdx.x == 0) ptx::mbarrier_arrive(&barrier.state);
  __syncthreads();
  while (!ptx::mbarrier_try_wait_parity(&barrier.state, batch & 1)) {
  }
}

/// A block barrier, after which `store` sees what the block wrote to shared memory, and `load` may replace
/// it.
__device__ inline void fence_and_sync() {
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
}

/// Keeps the block, and so its shared memory, alive until the stores have read it.
__device__ inline void await_stores() {
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>{});
}

/// Given `piece`, a power of two, it has only so many bytes under way at a time.
__device__ inline void store(std::byte* global, const std::byte* shared, int bytes, int piece) {
  if (threadIdx.x != 0 || bytes == 0) return;
  constexpr int line = cache_line_bytes;
#pragma unroll 1
  for (int part = piece - reinterpret_cast<std::uintptr_t>(global) % line; piece > 0 && part < bytes;
       part = piece) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, global, shared, part);
    await_stores();
    global += part, shared += part, bytes -= part;
  }
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, global, shared, bytes);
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

__device__ inline void store(std::byte* global, const std::byte* shared, int bytes, int) {
#pragma unroll 4
  for (int at = threadIdx.x * granule; at < bytes; at += blockDim.x * granule) {
    *reinterpret_cast<uint4*>(global + at) = *reinterpret_cast<const uint4*>(shared + at);
  }
}

__device__ inline void await_stores() {}

__device__ inline void prefetch(const std::byte* global, int bytes) {
  constexpr int line = cache_line_bytes;
  for (int at = threadIdx.x * line; at < bytes; at += blockDim.x * line) prefetch_line(global + at);
}

#endif

}  // namespace rowbench::detail::async_copy
