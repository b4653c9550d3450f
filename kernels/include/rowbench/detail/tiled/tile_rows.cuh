// Where the rows of one tile begin and end, as positions in that tile.
#pragma once

#include <rowbench/detail/memory/prefetch_items.cuh>
#include <rowbench/detail/tiled/slice.cuh>

namespace rowbench::detail {

/// A thread's place in a tile, as a ColumnLane gives it for rows of vectors.
template <int Threads>
struct OnlyColumn {
  static constexpr int across = 1, groups = Threads, column = 0;
  static constexpr bool exists = true;
  unsigned group = threadIdx.x;
};

/// Regular rows follow from the plan. Ragged ones are marked in shared memory, with a bit for each position.
/// Only a `Ranked` one answers `ends_up_to`.
template <int Threads, int Length, bool Ranked, bool Backward>
class TileRows {
  using Plan = DirectedTilePlan<Backward>;
  static constexpr int word_count = Threads * Length / 32 + 2;

 public:
  struct Shared {
    unsigned marks[word_count];
    std::uint16_t marks_before[Ranked ? word_count : 1];
  };

  /// Adds the tile's offsets to a batch of loads. Called by the whole block, as is `mark` once they are
  /// there.
  template <std::derived_from<Tile> Piece, class Memory>
  __device__ TileRows(Shared& shared, const Plan& plan, const Piece& tile, Memory& memory, Loads& loads)
      : shared_(shared), plan_(plan), tile_(tile) {
    if (!ragged()) return;
    const std::byte* const source = static_cast<const std::byte*>(plan.rows().offsets().data()) +
                                    first_in_memory(tile.first_row, tile.ended_rows) * width();
    const int bytes = (tile.ended_rows + 1) * width();
    offsets_ = memory.place_for(tile, source, bytes);
    if (tile.ended_rows > 0) loads.add(offsets_, source, bytes);
#pragma unroll
    for (int i = 0; i < word_count; i += Threads) {
      if (i + threadIdx.x < word_count) shared_.marks[i + threadIdx.x] = 0;
    }
  }

  /// Called while the tile's loads are in flight. Asks L2 for about the offsets that go with the items
  /// `ahead` of the tile's.
  __device__ void look_ahead(const auto& /*placement*/, int ahead) const {
    if (ahead == 0 || !ragged()) return;
    const std::int64_t row = tile_.first_row + plan_.rows_among(ahead);
    const int count = tile_.ended_rows + 8;
    detail::prefetch_offsets(plan_.rows(), first_in_memory(row, count), count);
  }

  /// Marks the end of each row that has items. A thread takes a run of rows, since a warp's atomics on one
  /// word would take turns.
  __device__ void mark() const {
    if (!ragged() || tile_.ended_rows == 0) return;
    const int run = ceil_div<unsigned>(tile_.ended_rows, Threads) | 1, first = threadIdx.x * run,
              last = lesser(first + run, tile_.ended_rows);
    unsigned begin = first > 0 && first < last ? ragged_begin(first) : 0;
#pragma unroll 3
    for (int row = first; row < last; ++row) {
      const unsigned end = ragged_begin(row + 1);
      if (end != begin) atomicOr(&shared_.marks[end / 32], 1U << end % 32);
      begin = end;
    }
    __syncthreads();
    if constexpr (Ranked) {
      if (warp_index() == 0) rank();
      __syncthreads();
    }
  }

  __device__ static OnlyColumn<Threads> lane() { return {}; }

  __device__ Slice<Length> own_slice(unsigned group = threadIdx.x) const {
    const int start = group * Length;
    if (!ragged()) return {tile_, start, plan_.template regular_boundaries<SliceMask<Length>>(tile_, start)};
    // A scan of 16-bit items would keep the addresses of its marks from tile to tile, and spill them.
    return Slice<Length>::marked_in(shared_.marks, tile_,
                                    Length > 48 && !Ranked ? thread_index_afresh() : group);
  }

  /// The place of this thread's column, in an array with a line for each tile or for each row.
  __device__ static std::int64_t in_column(std::int64_t line) { return line; }

  /// The number that the caller knows one of the tile's rows by.
  __device__ std::int64_t number_of(int row) const { return first_in_memory(tile_.first_row + row, 1); }

  /// Where a row of the whole input begins.
  __device__ std::int64_t begin_of(std::int64_t row) const { return plan_.begin_of(row); }

  /// Bit j says whether a row begins or ends at `position + j`, which is past 0. Bits past the tile's end
  /// mean nothing.
  __device__ unsigned boundaries_from(int position) const {
    return ragged() ? bits_from(shared_.marks, position)
                    : plan_.template regular_boundaries<unsigned>(tile_, position);
  }

  /// Whether the tile holds whole rows, of at most `longest` items and on average two thirds of that, which
  /// begin in several banks. Called by the whole block, and needs no marks.
  __device__ bool are_short(int longest) const {
    if (tile_.link.takes_carry() || tile_.link.gives_carry() ||
        3 * tile_.count > 2 * longest * tile_.ended_rows)
      return false;
    if (!ragged()) return plan_.rows().columns() % 8 != 0;
    bool has_long = false;
    for_each_ended([&](int, int begin, int end) { has_long |= end - begin > longest; });
    return !__syncthreads_or(has_long);
  }

  /// Shares out the rows that end in the tile, calling `visit(row, begin, end)` with its part of each.
  template <class Visit>
  __device__ void for_each_ended(Visit visit) const {
    // A warp's 32 rows begin at a multiple of 32, so that their results fill whole sectors.
    const int first = threadIdx.x - static_cast<unsigned>(tile_.first_row) % warp_size;
#pragma unroll 1
    for (int row = first < 0 ? first + Threads : first; row < tile_.ended_rows; row += Threads) {
      const auto [begin, end] = part_of(row);
      visit(row, begin, end);
    }
  }

  /// What the tile has of a row that ends in it.
  __device__ cuda::std::pair<int, int> part_of(int row) const {
    const auto columns = static_cast<int>(lesser<std::int64_t>(plan_.rows().columns(), tile_.count));
    const int begin = ragged() && row > 0 ? ragged_begin(row) : row * columns;
    return {begin, ragged() ? ragged_begin(row + 1) : begin + columns};
  }

  /// Shares out the rows that both begin and end in the tile. Calls `filled(row, begin, ends_up_to(begin))`
  /// for those with items, and `empty(row)` for the others.
  template <class Lane, class Filled, class Empty>
  __device__ void for_each_own(const Lane& lane, Filled filled, Empty empty) const {
    if (!lane.exists) return;
    int row = lane.group + (tile_.link.takes_carry() ? 1 : 0);
    if (ragged()) {
#pragma unroll 2
      for (; row < tile_.ended_rows; row += lane.groups) {
        if (const int begin = ragged_begin(row); begin != ragged_begin(row + 1)) {
          filled(row, begin, marks_up_to(begin));
        } else {
          empty(row);
        }
      }
    } else if (const auto columns = static_cast<int>(plan_.rows().columns()); columns > 0) {
#pragma unroll 4
      for (; row < tile_.ended_rows; row += lane.groups) filled(row, row * columns, row);
    } else {
#pragma unroll 1
      for (; row < tile_.ended_rows; row += lane.groups) empty(row);
    }
  }

  /// As that for all the rows that have items in the tile.
  template <class Lane, class Visit>
  __device__ void for_each_present(const Lane& lane, Visit visit) const {
    for_each_own(lane, visit, [](int) {});
    if (lane.group != 0 || !lane.exists) return;
    if (tile_.link.takes_carry()) visit(0, 0, 0);
    if (tile_.link.gives_carry() && tile_.count > 0) {
      const std::int64_t begin = begin_of(tile_.first_row + tile_.ended_rows) - tile_.begin;
      visit(tile_.ended_rows, static_cast<int>(greater<std::int64_t>(begin, 0)), ends_up_to(tile_.count - 1));
    }
  }

  /// How many rows that have items end at or before a position.
  __device__ int ends_up_to(int position) const {
    if (tile_.ended_rows == 0) return 0;
    return ragged() ? marks_up_to(position) : plan_.regular_rows_before(position);
  }

 private:
  __device__ bool ragged() const { return plan_.rows().ragged(); }
  __device__ int width() const { return plan_.rows().offsets().width(); }

  /// Of the offsets that bound `count` rows.
  __device__ std::int64_t first_in_memory(std::int64_t row, int count) const {
    return Backward ? plan_.rows().count() - row - count : row;
  }

  __device__ int ragged_begin(int row) const {
    if constexpr (Backward) {
      return static_cast<unsigned>(plan_.rows().items() - tile_.begin) -
             low_word(offsets_, width(), tile_.ended_rows - row);
    }
    return low_word(offsets_, width(), row) - static_cast<unsigned>(tile_.begin);
  }

  __device__ int marks_up_to(int position) const {
    const unsigned word = static_cast<unsigned>(position) / 32;
    return shared_.marks_before[word] + __popc(shared_.marks[word] << (~position & 31));
  }

  /// By one warp, of which each lane counts an odd number of words, to keep to its own bank.
  __device__ void rank() const {
    constexpr int per_lane = ceil_div(word_count, warp_size) | 1;
    const int first = lane_index() * per_lane;
    const auto marks_in = [&](int word) { return word < word_count ? __popc(shared_.marks[word]) : 0; };
    int own = 0;
#pragma unroll
    for (int i = 0; i < per_lane; ++i) own += marks_in(first + i);
    int count = warp_sum_before(own);
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      if (first + i < word_count) shared_.marks_before[first + i] = count;
      count += marks_in(first + i);
    }
  }

  Shared& shared_;
  const Plan& plan_;
  const Tile& tile_;
  std::byte* offsets_ = nullptr;
};

}  // namespace rowbench::detail
