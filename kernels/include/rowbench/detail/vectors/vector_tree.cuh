// Passes a total for each column between the tiles of a row of vectors.
#pragma once

#include <rowbench/detail/columns/column_carry.cuh>
#include <rowbench/detail/vectors/vector_plan.hpp>

namespace rowbench::detail {

/// It has a leaf for each column of each tile. It is tall enough to need no chain.
template <class T>
class VectorTree {
  struct Place {
    ColumnIndex of_row;
    int own_part;
    std::int64_t inner, column;

    __device__ ColumnIndex index() const { return of_row; }
    __device__ int part() const { return own_part; }
    __device__ std::int64_t mailbox_of(std::int64_t entry) const { return entry * inner + column; }
  };

 public:
  using Entry = Mailbox<T>;

  __host__ __device__ static std::int64_t entries_for(int leaves) {
    return std::int64_t{leaves} + leaves / (ColumnIndex::fan_in - 1);
  }

  VectorTree() = default;
  VectorTree(Entry* entries, int leaves) : entries_(entries), leaves_(leaves) {}

  void pause_for(int) {}
  __device__ void prefetch(int) const {}
  __device__ void clear() const { detail::clear_mailboxes(entries_, entries_for(leaves_)); }

  /// Takes the column's total since its last row start, and if it is `wanted` returns the carry into the
  /// tile. Called by the whole block, with the cells of a GroupScan.
  template <class Op>
  __device__ Partial<T> exchange(void* cells, const ColumnLane& lane, const VectorTile& tile,
                                 std::int64_t inner, const T& total, bool wanted, Op op) const {
    const TileLink link = tile.link;
    const auto look_back = [&](int since, bool is_last) {
      const int parts = leaves_ / static_cast<int>(inner), part = link.index - since;
      const ColumnIndex index{parts, ceil_div(bit_width(parts), ColumnIndex::level_bits), since,
                              is_last ? part : -1};
      return ColumnLookBack<T, Place>(entries_, cells, {index, part, inner, tile.column});
    };
    if (link.gives_carry() && !link.passes_carry()) look_back(link.index, false)(lane, total, false, op);
    if (!link.takes_carry()) return {};
    return look_back(link.open_since, !link.passes_carry())(lane, total, wanted, op);
  }

 private:
  Entry* entries_ = nullptr;
  int leaves_ = 0;
};

}  // namespace rowbench::detail
