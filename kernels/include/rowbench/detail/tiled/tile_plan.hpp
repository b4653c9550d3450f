// Which items and rows each tile of a dense primitive holds.
#pragma once

#include <rowbench/detail/core/bits.hpp>
#include <rowbench/detail/core/tuning.hpp>
#include <rowbench/detail/schedule/carry_index.hpp>
#include <rowbench/detail/schedule/row_cut.hpp>
#include <rowbench/detail/schedule/tile_link.hpp>
#include <rowbench/rows.hpp>

namespace rowbench::detail {

struct Tile {
  TileLink link;
  std::int64_t begin;
  int count;
  std::int64_t first_row;
  int ended_rows;  ///< How many rows, from `first_row` on, end in this tile.

  ROWBENCH_HOST_DEVICE int number() const { return link.index; }
  /// One for each row that ends here, and those that the padding of a slice may need.
  ROWBENCH_HOST_DEVICE int slots(int slice_length) const { return ended_rows + slice_length; }
};

/// What a kernel and a device have room for.
struct TileRoom {
  int capacity;  ///< The items of a tile: a multiple of `part_multiple`.
  int per_row;   ///< The items that each row ending there is charged, for its offset and total. Two are free.
  int sms;
  int blocks_per_sm;
  int grain = 1;            ///< As in Tuning. It is less than the capacity.
  int uncut = 1;            ///< The items of a ragged row that are worth keeping together. It is less too.
  bool takes_turns = true;  ///< Whether one block may take all the parts of a long regular row.
  int part_multiple = warp_size;

  int grain_of_parts() const { return greater(grain, part_multiple); }
  /// Where most rows are far longer, keeping their starts together would only shrink the tiles.
  int uncut_of(const Rows& rows) const {
    return rows.items() / (2 * uncut) > rows.count() ? grain : most_uncut();
  }
  int most_uncut() const { return greater(uncut, grain); }
  /// What a tile may be given of rows that are cut, before any cut moves.
  int for_ragged(int uncut_items) const { return capacity - (uncut_items - 1); }
  int for_parts() const { return capacity & -grain; }
};

/// Short regular rows go whole into tiles, which then need nothing from each other. A long regular row is cut
/// into equal parts, which one block takes in turn if there are rows enough. Ragged rows are cut as a
/// RowSequence.
///
/// A `Backward` plan counts its rows and its items from the end, where the end is at `rows.items()`.
template <bool Backward>
class DirectedTilePlan {
 public:
  using Cut = RowCut;
  using Piece = Tile;

  DirectedTilePlan(Rows rows, TileRoom room)
      : rows_(rows), sequence_{rows.count(),  rows.items(), greater(room.per_row, 1),
                               room.capacity, room.grain,   room.uncut_of(rows)} {
    if (rows.ragged()) {
      if (sequence_.tiles() > 1)
        sequence_.capacity = spread_capacity(sequence_.length(), room, room.for_ragged(sequence_.uncut));
      tiles_ = sequence_.tiles();
      if (rows.count() < rows.items())
        rows_per_item_ = static_cast<float>(rows.count()) / static_cast<float>(rows.items());
    } else if (rows.columns() <= room.capacity) {
      plan_whole_rows(static_cast<int>(rows.columns()), room);
    } else {
      plan_parts(rows.columns(), room);
    }
  }

  /// Of the plans that carry, for any input of no more rows and no more items. A small input is spread over
  /// up to `fan_in` tiles, and each long regular row can add one.
  static std::int64_t most_tiles(const Rows& rows, TileRoom room) {
    const RowSequence ragged{rows.count(), rows.items(), greater(room.per_row, 1),
                             room.for_ragged(room.most_uncut())};
    return greater<std::int64_t>(greater(ragged.tiles(), sections_of(rows, room.grain)),
                                 carry_index::fan_in) +
           lesser(rows.count(), rows.items() / room.capacity);
  }

  ROWBENCH_HOST_DEVICE const Rows& rows() const { return rows_; }
  ROWBENCH_HOST_DEVICE std::int64_t tiles() const { return tiles_; }
  /// The carry tree's entries of level 0: one for each tile, or with a grain for each that many items.
  std::int64_t leaves() const { return greater(tiles_, sections_of(rows_, sequence_.grain)); }
  ROWBENCH_HOST_DEVICE int tiles_per_block() const { return tiles_per_block_; }
  /// How far past its own items a tile can reach through so many later tiles.
  std::int64_t items_within(int tiles) const {
    return std::int64_t{tiles - 2} * (rows_.ragged() ? sequence_.capacity : part_length_);
  }
  /// Whether any row may span blocks.
  ROWBENCH_HOST_DEVICE bool carries() const {
    return tiles_ > 1 && rows_per_tile_ == 0 && tiles_per_block_ == 1;
  }
  /// Whether `tile` must be given the cuts before and after it.
  ROWBENCH_HOST_DEVICE bool has_cuts() const { return rows_.ragged() && tiles_ > 1; }

  template <class Search>
  ROWBENCH_HOST_DEVICE Cut cut(int index, Search search) const {
    return sequence_.cut(
        index, [this](std::int64_t row) { return ragged_begin(row); }, search);
  }

  ROWBENCH_HOST_DEVICE Tile tile(int index, const Cut* around) const {
    if (rows_per_tile_ > 0) return whole_rows(index);
    if (parts_per_row_ > 0) return part_of_row(index);
    if (tiles_ == 1)
      return between({ragged_begin(0), 0, 0}, {ragged_begin(rows_.count()), rows_.count(), 1}, 0);
    return between(around[0], around[1], index);
  }

  ROWBENCH_HOST_DEVICE std::int64_t begin_of(std::int64_t row) const {
    return rows_.ragged() ? ragged_begin(row) : row * rows_.columns();
  }

  /// For ragged rows: about how many go with so many items, but no more than one for each.
  ROWBENCH_HOST_DEVICE int rows_among(int items) const {
    return static_cast<int>(static_cast<float>(items) * rows_per_item_);
  }

  /// For regular rows: how many end at or before a position of a tile, short of the tile's own end.
  ROWBENCH_HOST_DEVICE int regular_rows_before(int position) const {
    return static_cast<int>(std::uint64_t{2U * position} * reciprocal_ >> 32);
  }

  /// For regular rows: bit j says whether a row begins or ends at position `start + j` of the tile. Bits past
  /// the tile's end mean nothing.
  template <class Mask>
  ROWBENCH_HOST_DEVICE Mask regular_boundaries(const Tile& tile, int start) const {
    constexpr unsigned bits = mask_bits<Mask>;
    if (parts_per_row_ > 0) {
      const auto to_end = static_cast<unsigned>(tile.count - start);
      return (start == 0 && !tile.link.takes_carry() ? 1 : 0) |
             (tile.ended_rows > 0 && to_end < bits ? Mask{1} << to_end : 0);
    }
    const auto columns = static_cast<int>(rows_.columns());
    const int past = start - regular_rows_before(start) * columns;
    const unsigned to_next = past == 0 ? 0 : columns - past;
    return to_next < bits ? static_cast<Mask>(boundary_pattern_) << to_next : 0;
  }

 private:
  ROWBENCH_HOST_DEVICE std::int64_t ragged_begin(std::int64_t row) const {
    return Backward ? rows_.items() - rows_.offsets()[rows_.count() - row] : rows_.offsets()[row];
  }

  static std::int64_t sections_of(const Rows& rows, int grain) {
    return grain > 1 ? rows.items() / grain : 0;
  }

  /// For tiles that carry.
  static int spread_capacity(std::int64_t length, TileRoom room, int most) {
    const auto share =
        round_up<std::int64_t>(ceil_div<std::int64_t>(length, carry_index::fan_in), room.grain_of_parts());
    return static_cast<int>(clamped<std::int64_t>(share, spread_least_items, most));
  }

  void plan_whole_rows(int columns, TileRoom room) {
    const int length = greater(columns + room.per_row, 1), most = greater(room.capacity / length, 1);
    const auto spread = ceil_div(rows_.count(), std::int64_t{room.sms} * spread_tiles_per_sm);
    rows_per_tile_ =
        static_cast<int>(clamped<std::int64_t>(spread, greater(spread_least_items / length, 1), most));
    tiles_ = ceil_div<std::int64_t>(rows_.count(), rows_per_tile_);
    if (columns == 0) return;
    reciprocal_ = (1U << 31) / columns + 1;
    for (int bit = 0; bit < 64; bit += columns) boundary_pattern_ |= std::uint64_t{1} << bit;
  }

  void plan_parts(std::int64_t columns, TileRoom room) {
    const auto parts =
        ceil_div<std::int64_t>(columns, spread_capacity(rows_.items(), room, room.for_parts()));
    parts_per_row_ = static_cast<int>(parts);
    part_length_ = round_up(static_cast<int>(ceil_div(columns, parts)), room.grain_of_parts());
    tiles_ = rows_.count() * parts;
    if (room.takes_turns && room.grain == 1 &&
        rows_.count() >= rounds_per_part * (parts - 1) * room.sms * room.blocks_per_sm)
      tiles_per_block_ = parts_per_row_;
  }

  ROWBENCH_HOST_DEVICE Tile whole_rows(int index) const {
    const std::int64_t first_row = std::int64_t{index} * rows_per_tile_;
    const auto count = static_cast<int>(lesser<std::int64_t>(rows_per_tile_, rows_.count() - first_row));
    return {{index, index, index + 1},
            first_row * rows_.columns(),
            count * static_cast<int>(rows_.columns()),
            first_row,
            count};
  }

  ROWBENCH_HOST_DEVICE Tile part_of_row(int index) const {
    const auto row = static_cast<int>(static_cast<unsigned>(index) / parts_per_row_);  // Cheaper unsigned.
    const int part = index - row * parts_per_row_;
    const bool is_last = part == parts_per_row_ - 1;
    const std::int64_t column = std::int64_t{part} * part_length_;
    return {{index, index - part, is_last ? index + 1 : index - part},
            row * rows_.columns() + column,
            is_last ? static_cast<int>(rows_.columns() - column) : part_length_,
            row,
            is_last ? 1 : 0};
  }

  ROWBENCH_HOST_DEVICE static Tile between(RowCut from, RowCut to, int index) {
    return {{index, from.open_since, to.open_since},
            from.item,
            static_cast<int>(to.item - from.item),
            from.row,
            static_cast<int>(to.row - from.row)};
  }

  Rows rows_;
  RowSequence sequence_;
  std::int64_t tiles_ = 0;
  int tiles_per_block_ = 1;
  float rows_per_item_ = 1;
  int rows_per_tile_ = 0;
  std::uint32_t reciprocal_ = 0;  ///< 2^31 over the row length, rounded up: exact enough within a tile.
  std::uint64_t boundary_pattern_ = 0;
  int parts_per_row_ = 0;
  int part_length_ = 0;
};

using TilePlan = DirectedTilePlan<false>;

}  // namespace rowbench::detail
