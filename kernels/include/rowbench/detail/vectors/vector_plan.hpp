// How rows of vectors are shared out. A vector is a line of the array. The lines are cut as the row engine
// cuts items, and each cut piece is a tile for each strip of columns.
#pragma once

#include <rowbench/detail/schedule/tile_shape.hpp>
#include <rowbench/detail/tiled/tile_plan.hpp>
#include <rowbench/layouts.hpp>

namespace rowbench::detail {

/// Its link, items and rows are those of its lines.
struct VectorTile : Tile {
  int ticket;
  std::int64_t column;
  int width, pitch;

  ROWBENCH_HOST_DEVICE int number() const { return ticket; }
  ROWBENCH_HOST_DEVICE int slots(int) const { return (ended_rows + 1) * pitch; }
};

struct Strips {
  std::int64_t inner, count;
  int width;
  int pitch;  ///< Of a line in shared memory, where each is aligned as it is in the array.
  TileRoom room;

  /// Strips of equal width, in whole sectors, and as wide as leaves a tile enough lines. `row_bytes(pitch)`
  /// is what a tile keeps for each row.
  static Strips of(std::int64_t inner, TileShape shape, int narrowest_bytes, int uncut_share,
                   auto row_bytes) {
    constexpr int least_lines = 64, uncharged_rows = 3;
    const int per_granule = 16 / lesser(narrowest_bytes & -narrowest_bytes, 16);
    // Strips that are not aligned cost more at their ends.
    const int bytes = inner * narrowest_bytes % cache_line_bytes == 0 ? strip_bytes : 2 * strip_bytes;
    for (int most = std::bit_floor<unsigned>(clamped(bytes / narrowest_bytes, 1, shape.threads));;
         most /= 2) {
      const int unit = clamped(most / 2, 1, 2 * per_granule),
                widest = inner % per_granule == 0 ? most : greater(most - unit, 1);
      const int width =
          static_cast<int>(inner <= most ? inner
                                         : round_up<std::int64_t>(
                                               ceil_div(inner, ceil_div<std::int64_t>(inner, widest)), unit));
      const int pitch = width + static_cast<int>((inner - width) & (per_granule - 1));
      const int per_row = ceil_div(row_bytes(pitch), pitch * narrowest_bytes),
                lines = shape.threads / pitch * shape.items_per_thread - uncharged_rows * per_row;
      if (lines < least_lines && most > 1) continue;
      const int uncut =
          greater(lines / uncut_share, lesser(lines / scan_tuning.uncut_share, +uncut_lines)) + 1;
      return {inner,
              ceil_div<std::int64_t>(inner, width),
              width,
              pitch,
              {lines, per_row, 1, 1, 1, uncut, false, 1}};
    }
  }

  /// For a block that keeps no tile in shared memory.
  static Strips wide(std::int64_t inner) {
    const auto count = ceil_div<std::int64_t>(inner, wide_tuning.threads);
    const int even = static_cast<int>(ceil_div(inner, count)),
              width = count == 1 ? even : round_up(even, warp_size);
    const int lines = wide_tuning.threads / width * wide_lines;
    return {inner,
            count,
            width,
            width,
            {lines, ceil_div(lines, +wide_rows), 1, 1, 1, lines / wide_tuning.uncut_share, false, 1}};
  }
};

template <bool Backward>
class VectorPlan : public DirectedTilePlan<Backward> {
  using Lengthwise = DirectedTilePlan<Backward>;

 public:
  using Piece = VectorTile;

  VectorPlan(const Rows& rows, const Strips& strips)
      : Lengthwise(rows, strips.room),
        inner_(strips.inner),
        strips_(strips.count),
        width_(strips.width),
        pitch_(strips.pitch) {}

  ROWBENCH_HOST_DEVICE std::int64_t inner() const { return inner_; }
  ROWBENCH_HOST_DEVICE std::int64_t tiles() const { return Lengthwise::tiles() * strips_; }
  std::int64_t leaves() const { return this->carries() ? Lengthwise::tiles() * inner_ : tiles(); }
  std::int64_t items_within(int tiles) const {
    return Lengthwise::items_within(static_cast<int>(tiles / strips_));
  }

  /// These two are for a plan of fewer than 2^31 tiles. All strips have a piece before any has its next.
  template <class Index>
  ROWBENCH_HOST_DEVICE friend int cut_before(const VectorPlan& plan, Index tile) {
    return static_cast<unsigned>(tile) / static_cast<unsigned>(plan.strips_);
  }
  ROWBENCH_HOST_DEVICE VectorTile tile(int index, const RowCut* around) const {
    const int piece = cut_before(*this, index);
    const std::int64_t column = (index - piece * strips_) * width_;
    return {Lengthwise::tile(piece, around), index, column,
            static_cast<int>(lesser<std::int64_t>(width_, inner_ - column)), pitch_};
  }

 private:
  std::int64_t inner_, strips_;
  int width_, pitch_;
};

}  // namespace rowbench::detail
