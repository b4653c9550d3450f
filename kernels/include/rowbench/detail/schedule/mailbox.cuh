// A mailbox passes one value between the blocks of a launch, as a tile status does in decoupled look-back.
#pragma once

#include <cuda/atomic>

#include <rowbench/detail/core/values.cuh>

namespace rowbench::detail {

/// A ready flag and 32 bits of payload share one 64-bit atomic, so relaxed ordering is enough. A larger value
/// takes several cells, each with its own flag.
using Cell = unsigned long long;

/// In global memory. It must be cleared before anyone awaits it, and is filled once.
template <class T>
class Mailbox {
 public:
  __device__ void clear() {
#pragma unroll
    for (Cell& cell : cells_) Atomic(cell).store(0, cuda::memory_order_relaxed);
  }

  __device__ void fill(const T& value) {
    const Words<T> words = Words<T>::of(value);
#pragma unroll
    for (int i = 0; i < Words<T>::count; ++i)
      Atomic(cells_[i]).store(filled | words.word[i], cuda::memory_order_relaxed);
  }

  __device__ Partial<T> peek() {
    Words<T> words;
    Cell all = filled;
#pragma unroll
    for (int i = 0; i < Words<T>::count; ++i) {
      const Cell cell = Atomic(cells_[i]).load(cuda::memory_order_relaxed);
      words.word[i] = static_cast<unsigned>(cell);
      all &= cell;
    }
    return {words.value(), all != 0};
  }

  __device__ T await(int pause_ns = 0) {
    for (;;) {
      if (const Partial<T> seen = peek(); seen.present) return seen.value;
      if (pause_ns > 0) __nanosleep(pause_ns);
    }
  }

 private:
  using Atomic = cuda::atomic_ref<Cell, cuda::thread_scope_device>;
  static constexpr Cell filled = Cell{1} << 32;

  Cell cells_[Words<T>::count];
};

/// Called by the whole grid.
template <class Box>
__device__ void clear_mailboxes(Box* boxes, std::int64_t count) {
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
#pragma unroll 1
  for (auto i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads)
    boxes[i].clear();
}

}  // namespace rowbench::detail
