// Block-wide copies of any range of bytes. The asynchronous copy takes the aligned middle, and one warp the
// two ends, so nothing outside the range is touched. The two addresses must be equal modulo 16.
#pragma once

#include <rowbench/detail/core/values.cuh>
#include <rowbench/detail/memory/async_copy.cuh>

namespace rowbench::detail {

__device__ inline int misalignment(const void* pointer, int alignment) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(pointer) % alignment);
}

/// A range as the bytes before its first aligned granule, its whole granules, and the rest.
struct Granules {
  int head, middle, bytes;

  __device__ Granules(const void* start, int length) : bytes(length) {
    constexpr int granule = async_copy::granule;
    head = lesser((granule - detail::misalignment(start, granule)) % granule, bytes);
    middle = (bytes - head) & -granule;
  }

  __device__ void copy_ends(std::byte* to, const std::byte* from) const {
    const int lane = lane_index(), at = lane < head ? lane : lane + middle;
    if (at < bytes) to[at] = from[at];
  }
};

/// Batches of loads into shared memory.
class Loads {
 public:
  __device__ Loads(async_copy::Barrier& barrier, bool read_once) : barrier_(barrier), read_once_(read_once) {
    async_copy::begin_loads(barrier);
  }

  __device__ void add(void* shared, const void* global, int bytes) {
    // The ranges' ends are spread over the warps, so that their latencies overlap.
    const bool has_ends = warp_index() == (++ranges_ & (blockDim.x / warp_size - 1));
    if (!has_ends && !async_copy::takes_part()) return;
    auto* to = static_cast<std::byte*>(shared);
    const auto* from = static_cast<const std::byte*>(global);
    const Granules range(from, bytes);
    async_copy::load(to + range.head, from + range.head, range.middle, barrier_, read_once_);
    if (has_ends) range.copy_ends(to, from);
  }

  /// Also a block barrier.
  __device__ void await() {
    async_copy::await_loads(barrier_, batches_++);
    ranges_ = 0;
  }

 private:
  async_copy::Barrier& barrier_;
  bool read_once_;
  unsigned ranges_ = 0;
  int batches_ = 0;
};

/// Between `async_copy::fence_and_sync` and `await_stores`. `piece` is as for `async_copy::store`.
__device__ inline void store_bytes(void* global, const void* shared, int bytes, int piece) {
  const bool has_ends = threadIdx.x >= blockDim.x - warp_size;
  if (!has_ends && !async_copy::takes_part()) return;
  auto* to = static_cast<std::byte*>(global);
  const auto* from = static_cast<const std::byte*>(shared);
  const Granules range(to, bytes);
  async_copy::store(to + range.head, from + range.head, range.middle, piece);
  if (has_ends) range.copy_ends(to, from);
}

/// Asks L2 for a range.
__device__ inline void prefetch_bytes(const void* global, int bytes) {
  if (!async_copy::takes_part()) return;
  const Granules range(global, bytes);
  async_copy::prefetch(static_cast<const std::byte*>(global) + range.head, range.middle);
}

}  // namespace rowbench::detail
