// Passes values between the blocks of one launch.
#pragma once

#include <cuda/atomic>

#include <rowbench/detail/core/values.cuh>

namespace rowbench::detail {

/// 32 bits of a value under a flag that says they are there. Each cell is read and written in one relaxed
/// atomic access and vouches for itself, so a value of any size needs no fence.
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

  __device__ T await() {
    for (;;) {
      Words<T> words;
      Cell all = filled;
#pragma unroll
      for (int i = 0; i < Words<T>::count; ++i) {
        const Cell cell = Atomic(cells_[i]).load(cuda::memory_order_relaxed);
        words.word[i] = static_cast<unsigned>(cell);
        all &= cell;
      }
      if (all != 0) return words.value();
    }
  }

 private:
  using Atomic = cuda::atomic_ref<Cell, cuda::thread_scope_device>;
  static constexpr Cell filled = Cell{1} << 32;

  Cell cells_[Words<T>::count];
};

}  // namespace rowbench::detail
