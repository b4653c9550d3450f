#pragma once

#include <rowbench/detail/core/tuning.hpp>

namespace rowbench::detail {

/// For __launch_bounds__, which must not ask for more threads than an SM holds.
ROWBENCH_HOST_DEVICE constexpr int within_sm(int blocks, int threads) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  return lesser(blocks, 2048 / threads);
#else
  return lesser(blocks, 1024 / threads);
#endif
}

/// A block holds a tile in shared memory, and each thread walks a slice of consecutive items of it.
struct TileShape {
  int threads;
  int items_per_thread;
  int blocks_per_sm;

  /// For items that take `item_bytes` in all, in arrays whose narrowest element has `narrowest_bytes`, and
  /// that are combined into values of `value_bytes`.
  ROWBENCH_HOST_DEVICE static constexpr TileShape choose(Tuning tuning, int item_bytes, int narrowest_bytes,
                                                         int value_bytes) {
    int threads = tuning.threads;
    while (threads > warp_size && threads * item_bytes > tuning.tile_bytes) threads /= 2;
    int length = clamped(tuning.tile_bytes / (threads * item_bytes), 1, tuning.most_items_per_thread);
    // Slices an odd number of words apart fall into different banks.
    const int per_word = narrowest_bytes <= 2 ? 4 / narrowest_bytes : 1;
    while (length > per_word && length % (2 * per_word) != per_word) --length;
    // Wide values need more registers, and so can have fewer blocks.
    const int fewer_blocks = value_bytes <= 8 ? 0 : value_bytes <= 16 ? 2 : tuning.blocks_per_sm;
    const int fitting_blocks = sm_tile_bytes / (threads * length * item_bytes);
    return {threads, length, clamped(tuning.blocks_per_sm - fewer_blocks, 1, fitting_blocks)};
  }

  ROWBENCH_HOST_DEVICE constexpr int capacity() const { return threads * items_per_thread; }
  ROWBENCH_HOST_DEVICE constexpr int resident_blocks() const { return within_sm(blocks_per_sm, threads); }
};

}  // namespace rowbench::detail
