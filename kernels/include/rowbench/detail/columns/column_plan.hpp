// How the rows along a middle axis are shared out.
//
// The array is taken as a matrix of `outer * length` lines and `inner` columns, so that each column holds
// `outer` rows, one below another. It is cut into strips of columns, and those into tiles of lines.
#pragma once

#include <rowbench/detail/columns/column_index.hpp>
#include <rowbench/detail/memory/lines.hpp>
#include <rowbench/detail/schedule/tile_shape.hpp>
#include <rowbench/layouts.hpp>

namespace rowbench::detail {

/// What a kernel and a device have room for, and what the kernel can do.
struct ColumnRoom {
  TileShape shape;
  int per_granule;  ///< The items in 16 bytes, of the narrowest array.
  int strip_width;  ///< The least that is worth having, in items: a power of two.
  int sms;
  bool carries_last;  ///< Whether a tile can do its work before it knows its carry, as in a reduction.
  int overlap = 0;  ///< If not 0, the items in a sector: strips that would split sectors overlap by so many.

  /// The items of a tile, with the padding of its lines.
  ROWBENCH_HOST_DEVICE constexpr int padded_capacity() const {
    return shape.capacity() + shape.capacity() / strip_width * (per_granule - 1);
  }
};

ROWBENCH_HOST_DEVICE constexpr ColumnRoom column_room(TileShape shape, int narrowest_bytes, int sms = 1,
                                                      bool carries_last = false, int overlap = 0) {
  // Narrow arrays count together, or a tile of several would have few lines for each carry.
  const int bytes = greater(narrowest_bytes, lesser(shape.item_bytes, 4));
  int width = warp_size;
  while (width < shape.threads && 2 * width * bytes <= strip_bytes) width *= 2;
  return {shape, 16 / lesser(narrowest_bytes & -narrowest_bytes, 16), width, sms, carries_last, overlap};
}

/// A tile must leave room for the padding of its lines, and for each thread's cell of a GroupScan.
constexpr TileNeeds column_needs(Tuning tuning, int item_bytes, int narrowest_bytes, int carried_bytes) {
  constexpr int most_bytes = 46 << 10, step = 1 << 10;
  TileNeeds needs{tuning, item_bytes + (carried_bytes > 32 ? carried_bytes : 0), narrowest_bytes,
                  carried_bytes};
  for (; needs.tuning.tile_bytes > step; needs.tuning.tile_bytes -= step) {
    const TileShape shape = needs.shape_on(hopper);
    if (column_room(shape, narrowest_bytes).padded_capacity() * item_bytes + shape.threads * carried_bytes <=
        most_bytes)
      break;
  }
  return needs;
}

/// A block's work: some lines of one strip. They are whole rows, or one part of a row.
struct ColumnShare {
  std::int64_t sequence;  ///< The same for the blocks that have parts of the same rows.
  int part;
  std::int64_t first_row;  ///< Along the outer axis.
  std::int64_t first_line, lines;
  std::int64_t column;
  Lines strip;  ///< But for their count. In shared memory they are aligned as they are in the array.
};

struct ColumnTile {
  std::int64_t first_line;
  int lines;
  int period;  ///< A row ends after every so many lines of the tile.
  bool ends_share;
};

class ColumnPlan {
 public:
  /// The axis is valid, and has items.
  ColumnPlan(const Axis& axis, const ColumnRoom& room) : axis_(axis), per_granule_(room.per_granule) {
    choose_strips(room);
    if (const int most = lines_at(width_, room.shape); axis.length <= most) {
      plan_whole_rows(most);
    } else {
      plan_parts(most, room);
    }
  }

  /// Of any plan for no more items: the columns of all its shares together, if they carry.
  static std::int64_t most_carried(std::int64_t items, const ColumnRoom& room) {
    const int least_lines =
        greater(room.shape.threads / (2 * room.strip_width), 1) * room.shape.items_per_thread;
    return 3 * items / least_lines;
  }

  ROWBENCH_HOST_DEVICE const Axis& axis() const { return axis_; }
  ROWBENCH_HOST_DEVICE int width() const { return width_; }
  ROWBENCH_HOST_DEVICE int tile_lines() const { return tile_lines_; }
  ROWBENCH_HOST_DEVICE std::int64_t sequences() const { return bands_ * strips_; }
  /// Of each row. With more than one, blocks carry to each other.
  ROWBENCH_HOST_DEVICE std::int64_t parts() const { return parts_; }
  ROWBENCH_HOST_DEVICE std::int64_t shares() const { return sequences() * parts_; }
  ROWBENCH_HOST_DEVICE bool has_whole_rows() const { return axis_.length <= tile_lines_; }
  /// These two, and `share`, are for a plan of fewer than 2^31 shares.
  ROWBENCH_HOST_DEVICE ColumnIndex index() const { return {static_cast<int>(parts_), tree_levels_}; }
  std::int64_t mailboxes() const { return index().entries() * sequences() * width_; }

  /// All sequences have a part before any has its next. Without `overlaps`, a strip ends where the next
  /// begins.
  ROWBENCH_HOST_DEVICE ColumnShare share(unsigned index, bool overlaps = false) const {
    const auto strips = static_cast<unsigned>(strips_), all = static_cast<unsigned>(sequences());
    const unsigned part = index / all, sequence = index % all, strip = sequence % strips;
    const std::int64_t first_row = std::int64_t{sequence / strips} * band_rows_,
                       column = std::int64_t{strip} * (width_ - overlap_),
                       band_lines = lesser<std::int64_t>(band_rows_, axis_.outer - first_row) * axis_.length;
    const int width =
        strip == strips - 1 ? static_cast<int>(axis_.inner - column) : width_ - (overlaps ? 0 : overlap_);
    return {sequence,
            static_cast<int>(part),
            first_row,
            first_row * axis_.length + part * share_lines_,
            lesser(share_lines_, band_lines - part * share_lines_),
            column,
            {0, width, axis_.inner, width + static_cast<int>((axis_.inner - width) & (per_granule_ - 1)),
             overlaps && strip > 0 ? overlap_ : 0, overlaps && strip < strips - 1 ? overlap_ : 0}};
  }

  /// The tile that begins `done` lines into a share.
  ROWBENCH_HOST_DEVICE ColumnTile tile(const ColumnShare& share, std::int64_t done) const {
    const auto lines = static_cast<int>(lesser<std::int64_t>(tile_lines_, share.lines - done));
    const bool ends_share = done + lines == share.lines;
    const int period = has_whole_rows()                         ? static_cast<int>(axis_.length)
                       : ends_share && share.part == parts_ - 1 ? lines
                                                                : lines + 1;
    return {share.first_line + done, lines, period, ends_share};
  }

 private:
  static int lines_at(std::int64_t width, const TileShape& shape) {
    return static_cast<int>(width <= shape.threads ? shape.threads / width * shape.items_per_thread
                                                   : shape.capacity() / width);
  }

  void choose_strips(const ColumnRoom& room) {
    const bool splits_sectors = room.overlap > 0 && axis_.inner % room.overlap != 0;
    std::int64_t width = room.strip_width;
    if (splits_sectors && axis_.inner >= least_strips_to_widen * width &&
        axis_.outer * axis_.inner >= 2 * width * room.sms)
      width = lesser<std::int64_t>(2 * width, room.shape.threads);
    // Rows that fit in a tile leave room for a wider strip.
    while (width < axis_.inner && axis_.length <= lines_at(2 * width, room.shape)) width *= 2;
    if (axis_.inner <= lesser(2 * room.strip_width, room.shape.threads)) width = axis_.inner;
    width_ = static_cast<int>(lesser(width, axis_.inner));
    if (splits_sectors && width_ < axis_.inner) overlap_ = room.overlap;
    strips_ = ceil_div<std::int64_t>(axis_.inner - overlap_, width_ - overlap_);
  }

  void plan_whole_rows(int most_lines) {
    band_rows_ = most_lines / static_cast<int>(axis_.length);
    bands_ = ceil_div<std::int64_t>(axis_.outer, band_rows_);
    share_lines_ = tile_lines_ = band_rows_ * static_cast<int>(axis_.length);
  }

  void plan_parts(int most_lines, const ColumnRoom& room) {
    bands_ = axis_.outer;
    const auto tiles = ceil_div<std::int64_t>(axis_.length, most_lines);
    tile_lines_ = static_cast<int>(ceil_div(axis_.length, tiles));
    const std::int64_t enough_shares =
        std::int64_t{room.carries_last ? +least_reduce_waves : +least_scan_waves} * room.sms *
        room.shape.blocks_per_sm;
    const std::int64_t in_turn = clamped<std::int64_t>(sequences() * tiles / enough_shares, 1, tiles);
    share_lines_ =
        tile_lines_ * (room.carries_last || in_turn == tiles ? ceil_div(tiles, ceil_div(tiles, in_turn)) : 1);
    parts_ = ceil_div(axis_.length, share_lines_);
    const int least_link = link_percent(room.carries_last, width_) * room.sms / 100;
    while (sequences() << tree_levels_ * ColumnIndex::level_bits < least_link) ++tree_levels_;
  }

  Axis axis_;
  int per_granule_;
  int width_ = 0, overlap_ = 0;
  int tile_lines_ = 0;
  int band_rows_ = 1;  ///< A band is the rows, one below another, that go into the same tiles.
  int tree_levels_ = 0;
  std::int64_t strips_ = 0, bands_ = 0, parts_ = 1, share_lines_ = 0;
};

}  // namespace rowbench::detail
