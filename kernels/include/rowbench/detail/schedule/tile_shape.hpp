#pragma once

#include <rowbench/detail/core/architectures.hpp>
#include <rowbench/detail/core/tuning.hpp>

namespace rowbench::detail {

/// A block holds a tile in shared memory, and each thread walks a slice of consecutive items of it.
struct TileShape {
  int threads;
  int items_per_thread;
  int blocks_per_sm;
  int item_bytes = 0;

  ROWBENCH_HOST_DEVICE constexpr int capacity() const { return threads * items_per_thread; }
};

/// What decides the shape of a kernel's tiles.
struct TileNeeds {
  Tuning tuning;
  int item_bytes;       ///< Of all its arrays together.
  int narrowest_bytes;  ///< Of an element of any of them.
  int value_bytes;      ///< Of what items are combined into.

  ROWBENCH_HOST_DEVICE constexpr TileShape shape_on(int architecture) const {
    const SmRoom sm = room_on(architecture);
    const int room_kib = tuning.needs_only_two_blocks ? sm.all_tiles_kib / 2 : sm.tile_kib;
    const int tile_bytes = lesser(tuning.tile_bytes, room_kib << 10);
    int threads = tuning.threads;
    const auto halve = [&] { threads = greater(threads / 2 / warp_size, 1) * warp_size; };
    if (threads * item_bytes * tuning.least_items_per_thread > tile_bytes) halve();
    while (threads > warp_size && threads * item_bytes > tile_bytes) halve();
    int length = clamped(tile_bytes / (threads * item_bytes), 1, tuning.most_items_per_thread);
    // Slices an odd number of words apart fall into different banks.
    const int per_word = narrowest_bytes <= 2 ? 4 / narrowest_bytes : 1;
    while (length > per_word && length % (2 * per_word) != per_word) --length;
    while (tuning.grain > 1 && threads * length <= tuning.grain) length += 2;
    // Wide values need more registers, and so can have fewer blocks.
    const int fewer_blocks = value_bytes <= 12 ? 0 : value_bytes <= 16 ? 2 : tuning.blocks_per_sm;
    const int fitting_blocks =
        lesser((sm.all_tiles_kib << 10) / (threads * length * item_bytes), sm.threads / threads);
    return {threads, length, greater(lesser(tuning.blocks_per_sm - fewer_blocks, fitting_blocks), 1),
            item_bytes};
  }
};

}  // namespace rowbench::detail
