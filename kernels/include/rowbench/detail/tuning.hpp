// Every tuned number of the library, as measured on an H100.
#pragma once

#include <rowbench/detail/basics.hpp>

namespace rowbench::detail {

struct Tuning {
  int threads;
  int tile_bytes;      ///< Shared memory for a tile's items.
  int longest_run;     ///< In items: 31 or 63 at most, for a 32- or a 64-bit mask.
  int blocks_per_sm;   ///< What the register count must allow for, if their tiles fit.
  int prefetch_share;  ///< If not 0, tiles that wait for each other prefetch 1/this of L2 ahead.
  bool read_once;      ///< Whether loads ask L2 to evict their lines first.
};

/// The shared memory of an SM that is left for tiles.
inline constexpr int sm_tile_bytes = 215 << 10;

/// Larger tiles hide the wait for a carry. Prefetching pays best at about 3 MiB, and costs beyond 6.
inline constexpr Tuning scan_tuning{256, 42 << 10, 63, 6, 16, false};
/// Few tiles wait, so there is no prefetch. Evicting the input first gains up to 7 points, on ragged rows.
inline constexpr Tuning reduce_tuning{256, 42 << 10, 63, 6, 0, true};
/// Nothing waits, and the smallest tile that was tried is the fastest.
inline constexpr Tuning transform_tuning{256, 6 << 10, 16, 8, 0, false};
/// A fifth block would spill registers, which costs more than it brings.
inline constexpr Tuning sparse_tuning{256, 42 << 10, 31, 4, 12, false};

struct DirectTuning {
  int threads;
  int blocks_per_sm;
  int items_per_thread;  ///< The largest input that goes without tiles, for each thread that runs at once.
};

inline constexpr DirectTuning direct_tuning{512, 3, 96};

}  // namespace rowbench::detail
