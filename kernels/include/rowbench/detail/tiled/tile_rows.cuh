// Where the rows of one tile begin and end, as positions in that tile.
#pragma once

#include <rowbench/detail/memory/transfer.cuh>
#include <rowbench/detail/tiled/slice.cuh>

namespace rowbench::detail {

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
  template <class Memory>
  __device__ TileRows(Shared& shared, const Plan& plan, const Tile& tile, Memory& memory, Loads& loads)
      : shared_(shared), plan_(plan), tile_(tile) {
    if (!ragged()) return;
    const std::byte* const source = offsets_of(tile.first_row, tile.ended_rows);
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
    const Rows& rows = plan_.rows();
    const float rows_per_item = lesser(__fdividef(rows.count(), rows.items()), 1.0F);
    const std::int64_t row = tile_.first_row + static_cast<int>(ahead * rows_per_item);
    if (const int count = tile_.ended_rows + 8; row + count <= rows.count())
      detail::prefetch_bytes(offsets_of(row, count), count * width());
  }

  /// Marks the end of each row that has items.
  __device__ void mark() const {
    if (!ragged() || tile_.ended_rows == 0) return;
#pragma unroll 2
    for (int row = threadIdx.x; row < tile_.ended_rows; row += Threads) {
      const unsigned end = ragged_begin(row + 1);
      if (end != (row > 0 ? ragged_begin(row) : 0)) atomicOr(&shared_.marks[end / 32], 1U << end % 32);
    }
    __syncthreads();
    if constexpr (Ranked) {
      if (warp_index() == 0) rank();
      __syncthreads();
    }
  }

  __device__ Slice<Length> own_slice() const {
    const int start = threadIdx.x * Length;
    if (!ragged()) return {tile_, start, plan_.template regular_boundaries<SliceMask<Length>>(tile_, start)};
    return Slice<Length>::marked_in(shared_.marks, tile_);
  }

  __device__ const Rows& all() const { return plan_.rows(); }

  /// Bit j says whether a row begins or ends at `position + j`, which is past 0. Bits past the tile's end
  /// mean nothing.
  __device__ unsigned boundaries_from(int position) const {
    return ragged() ? bits_from(shared_.marks, position)
                    : plan_.template regular_boundaries<unsigned>(tile_, position);
  }

  /// Shares out the rows that end in the tile, calling `visit(row, end, has_items)`.
  template <class Visit>
  __device__ void for_each_ended(Visit visit) const {
    const auto columns = static_cast<int>(lesser<std::int64_t>(plan_.rows().columns(), tile_.count));
#pragma unroll 2
    for (int row = threadIdx.x; row < tile_.ended_rows; row += Threads) {
      const int end = ragged() ? ragged_begin(row + 1) : (row + 1) * columns;
      visit(row, end, end != (ragged() && row > 0 ? ragged_begin(row) : 0));
    }
  }

  /// Shares out the rows that both begin and end in the tile. Calls `filled(row, begin, ends_up_to(begin))`
  /// for those with items, and `empty(row)` for the others.
  template <class Filled, class Empty>
  __device__ void for_each_own(Filled filled, Empty empty) const {
    int row = threadIdx.x + (tile_.link.takes_carry() ? 1 : 0);
    if (ragged()) {
#pragma unroll 2
      for (; row < tile_.ended_rows; row += Threads) {
        if (const int begin = ragged_begin(row); begin != ragged_begin(row + 1)) {
          filled(row, begin, marks_up_to(begin));
        } else {
          empty(row);
        }
      }
    } else if (const auto columns = static_cast<int>(plan_.rows().columns()); columns > 0) {
#pragma unroll 4
      for (; row < tile_.ended_rows; row += Threads) filled(row, row * columns, row);
    } else {
#pragma unroll 1
      for (; row < tile_.ended_rows; row += Threads) empty(row);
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

  /// The first in memory of those that bound `count` rows.
  __device__ const std::byte* offsets_of(std::int64_t row, int count) const {
    return static_cast<const std::byte*>(plan_.rows().offsets().data()) +
           (Backward ? plan_.rows().count() - row - count : row) * width();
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
