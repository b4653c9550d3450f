// The tuned sizes of the library, as measured on an H100 and an H200. They are for one SM, or shares of the
// device. Look for spills after a change: one word for each thread costs a scan about a point.
#pragma once

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::detail {

struct Tuning {
  int threads;
  int tile_bytes;             ///< Shared memory for a tile's items, where the architecture has so much.
  int most_items_per_thread;  ///< Where a slice has a mask, 31 or 63 at most: for 32 or 64 bits.
  int blocks_per_sm;          ///< What the register count must allow for, if their tiles fit.
  int prefetch_share;         ///< If not 0, tiles that wait for each other prefetch 1/this of L2 ahead.
  bool read_once;             ///< Whether loads ask L2 to evict their lines first.
  int ragged_prefetch_share = prefetch_share;  ///< For ragged rows, which also prefetch offsets.
  bool loops = false;                  ///< Whether blocks stay for tile after tile of a large ragged input.
  bool needs_only_two_blocks = false;  ///< Whether a tile may take up to half of an SM's room.
  int grain = 1;  ///< A row is cut only at multiples of this power of two from its start.
  /// A ragged row of up to 1/this of a tile is not cut, and so needs no carry, unless most are far longer.
  int uncut_share = 64;
  /// Joining the slices applies the operator a dozen times for each, so wide items get half the threads
  /// rather than slices shorter than this.
  int least_items_per_thread = 1;
  /// How long a tile of a large input waits before it starts to poll.
  int pause_ns = 0;
  bool carries = true;  ///< Whether anything passes between the tiles of a row.
  /// Whether a merge's tiles shrink until each SM has as many, if all run at once. Long slices gain 3 to 5%.
  bool evens_out = false;
  bool holds = false;  ///< Whether a tile waits for later ones, as holding_tree.cuh describes.
};

/// How far ahead a tile prefetches what another will need of the scratch.
inline constexpr int prefetch_tiles = 256;

/// Prefetching pays best at 3 to 4 MiB, and costs from 6 on, however large L2 is.
inline constexpr int most_prefetch_bytes = 4 << 20;

constexpr int prefetch_bytes_for(int l2_bytes, int share) {
  return share == 0 ? 0 : lesser(l2_bytes / share, +most_prefetch_bytes);
}

/// Larger tiles hide the wait for a carry. Not to wait at all is worth a fifth of a tile.
inline constexpr Tuning scan_tuning{.threads = 256,
                                    .tile_bytes = 42 << 10,
                                    .most_items_per_thread = 63,
                                    .blocks_per_sm = 6,
                                    .prefetch_share = 12,
                                    .read_once = false,
                                    .ragged_prefetch_share = 20,
                                    .uncut_share = 5,
                                    .least_items_per_thread = 8};
/// An SM's loads queue behind its stores, and one late load holds up all later tiles. So a large scan of
/// regular rows stores a tile in pieces. Ragged rows, and inputs of under so many times L2, lose more by that
/// than they gain.
inline constexpr int store_piece_bytes = 8 << 10, least_l2s_for_pieces = 4;
/// Any prefetch costs more than the few waits do. Evicting the input first gains up to 7 points.
inline constexpr Tuning reduce_tuning{256, 42 << 10, 63, 6, 0, true, 0, true};
/// A reduction gives each row of a tile to one thread if none is longer than this. A warp takes as long as
/// its longest row, which costs more where totals are wide.
ROWBENCH_HOST_DEVICE constexpr int short_row_items(int total_bytes) { return total_bytes <= 4 ? 48 : 16; }
/// Nothing waits, and tiles from 3 to 12 KiB are equally fast.
inline constexpr Tuning transform_tuning{256, 6 << 10, 16, 8, 0, false};
/// `transform_rows` has the tiles of a scan.
inline constexpr Tuning map_tuning{.threads = 256,
                                   .tile_bytes = 42 << 10,
                                   .most_items_per_thread = 63,
                                   .blocks_per_sm = 6,
                                   .prefetch_share = 0,
                                   .read_once = false,
                                   .carries = false};
/// Normalising has the tiles of its reduction, and waits as a scan does. Its arithmetic wants fuller tiles.
constexpr Tuning holding(Tuning tuning) {
  tuning.holds = tuning.loops = true;
  tuning.read_once = scan_tuning.read_once;
  tuning.uncut_share = 8;
  tuning.prefetch_share = scan_tuning.prefetch_share;
  tuning.ragged_prefetch_share = scan_tuning.ragged_prefetch_share;
  return tuning;
}
/// A tile waits for no more later ones than 1/this of the blocks, so that enough are left to load.
inline constexpr int holding_share = 2, holding_pause_ns = 100;
/// A tile of vectors leaves room for each thread's cell of a GroupScan.
constexpr Tuning for_vectors(Tuning tuning, int cell_bytes) {
  tuning.tile_bytes = (41 << 10) - tuning.threads * cell_bytes;
  return tuning;
}
/// A carry for each column costs more, so rows of up to so many vectors are not cut, where tiles allow.
inline constexpr int uncut_lines = 32;
/// Reductions of vectors of at least `least_wide` elements go without shared memory. A thread walks up to
/// `wide_lines`, and up to `wide_rows` end in a tile.
inline constexpr Tuning wide_tuning{.threads = 128,
                                    .tile_bytes = 0,
                                    .most_items_per_thread = 16,
                                    .blocks_per_sm = 9,
                                    .prefetch_share = 0,
                                    .read_once = true,
                                    .uncut_share = 4};
inline constexpr int least_wide = 8, wide_lines = 288, wide_rows = 1152;
/// Which regular rows of vectors are normalised by a thread for each column.
struct ShortColumns {
  int least_inner, most_items;
  int least_per_sm;  ///< Of the columns of all rows together.
};

inline constexpr ShortColumns short_columns{16, 8, 0}, many_short_columns{64, 56, 1024};

/// Which rows of vectors, in an input larger than L2, are normalised in two passes.
struct TwoPassLimits {
  int totals_share;  ///< Their totals take up to 1/this of the input's bytes.
  int row_share;     ///< The tiles of a mean row of 1/this of L2 wait too long for each other.
  int least_inner;   ///< Tiles also lose on so wide a vector, if it is not aligned or has narrow elements.
  int least_items;   ///< But not in regular rows of fewer than so many vectors of wide elements,
  int least_bytes;   ///< nor in ragged rows, if a thread would write less than this for each search.
};

inline constexpr TwoPassLimits two_passes{10, 12, 65, 80, 32};
/// A thread holds its slice in registers.
inline constexpr Tuning sparse_tuning{256, 42 << 10, 31, 4, 16, false, 16, false, true};
/// With increasing columns the slices can be longer, and five tiles then fill the shared memory.
inline constexpr Tuning pair_tuning{.threads = 192,
                                    .tile_bytes = 42 << 10,
                                    .most_items_per_thread = 31,
                                    .blocks_per_sm = 5,
                                    .prefetch_share = 16,
                                    .read_once = false,
                                    .needs_only_two_blocks = true,
                                    .pause_ns = 700,
                                    .evens_out = true};
/// Wider entries keep to `sparse_tuning`: their slices are short anyway, and some would not fit those tiles.
inline constexpr std::size_t most_pair_bytes = 16;
/// For inputs whose tiles then all run at once, and so take as long as one slice does.
inline constexpr Tuning small_pair_tuning{256, 42 << 10, 9, 3, 0, false};

/// Slices of 65 lines keep the threads in different banks at any width. Twice the threads would spill.
/// Tiles of 34 KiB would gain a recurrence 4 points on an H200, and lose it as many on an H100.
inline constexpr Tuning column_scan_tuning{128, 42 << 10, 65, 6, 12, false};
inline constexpr Tuning column_reduce_tuning{128, 34 << 10, 65, 6, 0, true};
/// The width of a strip whose rows span tiles. Narrower ones use DRAM badly, and wider ones carry more.
inline constexpr int strip_bytes = 256;
/// Strips that overlap are twice as wide, in an array that has room for so many, and needs no tree.
inline constexpr int least_strips_to_widen = 8;
/// The shares between the links of a chain, as a percentage of the SMs. Fewer would come sooner than a round
/// trip allows. More need a deeper tree, which costs wide strips most. A reduction's shares end together.
constexpr int link_percent(bool reduces, int strip_width) {
  return reduces ? 400 : strip_width < 16 ? 100 : 45;
}
/// Every column waits for carries of its own, and asking without a pause would crowd L2.
inline constexpr int column_pause_ns = 200;
/// A block takes several tiles of a strip in turn, as long as there are still this many waves of blocks.
/// A scan needs more, since it must then take all of a row's, and strips that share sectors drift apart.
inline constexpr int least_reduce_waves = 4, least_scan_waves = 16;

/// Along an axis in the canonical order. With fewer rows than this a scan reads its input twice.
inline constexpr int canonical_column_threads = 64, least_canonical_rows_per_sm = 192;

/// The most that a thread reads at once through an iterator. Less slows a scan of one long row by up to 25%.
inline constexpr int batch_items = 20, batch_bytes = 160;

/// The same for flags or keys, of which a thread holds two for each.
inline constexpr int marks_in_a_batch = 10;

/// What a thread reads at once of shared memory.
ROWBENCH_HOST_DEVICE constexpr int shared_batch(int item_bytes, int most = 8) {
  return clamped(32 / item_bytes, 1, most);
}

/// A smaller transform goes without tiles.
inline constexpr int untiled_transform_items_per_sm = 4096;

/// Small inputs aim at 2 tiles per SM, or at 32 tiles if rows span tiles, with at least 1,024 items each.
inline constexpr int spread_tiles_per_sm = 2, spread_least_items = 1024;

/// A block that takes all the tiles of a row never waits for a carry, but the last wave of such blocks leaves
/// SMs idle. It pays once there are this many waves for each tile of a row after the first.
inline constexpr int rounds_per_part = 3;

/// The threads for each SM that search for cuts. More take fewer steps, but read more.
inline constexpr int searchers_per_sm = 1200;

struct DirectTuning {
  int threads;
  int blocks_per_sm;
  int light_blocks_per_sm;  ///< Among which regular rows of light work are shared. More gain no bandwidth.
  int batch_bits;           ///< A thread has up to 2^this reads in flight.
  int batch_bytes;          ///< And up to so many bytes.
  int items_per_thread;     ///< The most light work that goes without tiles, for each resident thread.
};

inline constexpr DirectTuning direct_tuning{512, 3, 2, 4, 64, 96};

/// Somewhat larger inputs of plain work also go without tiles, which gains 2 to 9%, if a team reads a row in
/// one batch or a few, or if a block for each row makes one wave.
struct MiddleSizes {
  int least_columns, most_columns;
  int items_per_thread;     ///< As in DirectTuning.
  int least_share_of_wave;  ///< Fewer blocks than 1/this of it cannot keep the memory busy.
};

inline constexpr MiddleSizes middling{2 << 10, 64 << 10, 320, 3};

/// How rows that are many are shared out without tiles.
struct Teams {
  int least_columns;  ///< Shorter rows are better off in tiles.
  int least_threads;  ///< For a row.
  int most_items;     ///< For a thread, unless the team is a whole block.
};

inline constexpr Teams item_teams{512, warp_size, 128};
inline constexpr Teams octet_teams{64, 2, 192}, shifted_octet_teams{128, 2, 192};

}  // namespace rowbench::detail
