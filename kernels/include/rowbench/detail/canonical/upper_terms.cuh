// The terms of the canonical order from P2 up, which a section's items share.
//
// The carry tree has an entry for each full section, and for each full group of 32 entries. Their place
// follows from where they begin in the input, which no two share, since they do not overlap.
#pragma once

#include <rowbench/detail/canonical/group_heads.hpp>
#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/schedule/carry_tree.cuh>

namespace rowbench::detail {

/// From left to right, of `before` and at least one value.
template <class T, class Op>
__device__ T total_in_order(const Partial<T>& before, const Words<T>* values, int count, Op op) {
  T total = before.then(values[0].value(), op).value;
  detail::for_each_in_order(
      1, count, [&](int i) { return values[i].value(); },
      [&](int, const T& value) { total = op(total, value); });
  return total;
}

/// In shared memory. A level has a term unless the section's number has a 0 for that digit.
template <class T>
struct UpperTerms {
  unsigned section;  ///< In its row.
  Words<T> term[carry_index::max_levels];

  /// Calls `visit(term)` from the lowest level up. `digits` is the section, which a caller keeps at hand.
  template <class Visit>
  __device__ void for_each(unsigned digits, Visit visit) const {
#pragma unroll 1
    for (const Words<T>* next = term; digits != 0; ++next, digits /= radix) {
      if (digits % radix != 0) visit(next->value());
    }
  }

  /// Becomes those of the section after the ones with these totals.
  template <class Op>
  __device__ void pass(const Words<T>* totals, int count, Op op) {
    while (count > 0) {
      const int done = section % radix, run = lesser(count, radix - done);
      T total = detail::total_in_order<T>({term[0].value(), done > 0}, totals, run, op);
      term[0] = Words<T>::of(total);
#pragma unroll 1
      for (unsigned level = 1, digits = section + run - 1; digits % radix == radix - 1; ++level) {
        if ((digits /= radix) % radix != 0) total = op(term[level].value(), total);
        term[level] = Words<T>::of(total);
      }
      section += run, totals += run, count -= run;
    }
  }
};

/// A row that began in an earlier tile.
template <class T, class Op>
struct OpenRow {
  static constexpr int warps = sizeof(T) <= 12 ? 4 : 1;

  struct Shared {
    Words<T> seen[warps][radix];
  };

  Shared& shared;
  const CarryTree<T>& tree;
  Op op;
  std::int64_t begin;  ///< From the first row's.
  unsigned section;    ///< The first that it has in this tile.

  /// Fills `terms` for that section if they are `wanted`, with the levels shared among warps. The row has
  /// `passing` sections in this tile that later tiles need, whose totals are given. Called by the whole
  /// block.
  __device__ void look_back(UpperTerms<T>& terms, bool wanted, const Words<T>* totals, int passing) const {
    const bool closes = section % radix + passing >= radix;
    if (threadIdx.x == 0) terms.section = section;
    const int teams = lesser<int>(warps, blockDim.x / warp_size);
    if (warp_index() >= teams) return;
#pragma unroll 1
    for (int level = warp_index(); level == 0 || (level < carry_index::max_levels && index_at(level) != 0);
         level += teams) {
      if (!wanted && !(closes && level == 0)) break;
      const Partial<T> sum = earlier_siblings(level);
      if (lane_index() == 0) terms.term[level] = Words<T>::of(sum.value);
      if (closes && level == 0) close(sum, totals);
    }
  }

 private:
  __device__ unsigned index_at(int level) const { return section >> level * radix_bits; }

  __device__ Mailbox<T>& entry(int level, unsigned index) const {
    return tree.entry(level, static_cast<int>(begin / section_items >> level * radix_bits) + index);
  }

  /// Their left-to-right total, in every lane.
  __device__ Partial<T> earlier_siblings(int level) const {
    const int count = index_at(level) % radix;
    if (count == 0) return {};
    Words<T>* const seen = shared.seen[warp_index()];
    __syncwarp();
    if (lane_index() < count)
      seen[lane_index()] = Words<T>::of(entry(level, index_at(level) - count + lane_index()).await());
    __syncwarp();
    return {detail::total_in_order<T>({}, seen, count, op), true};
  }

  /// Publishes each entry that ends in this tile, waiting for no level above it: else they would form a
  /// chain.
  __device__ void close(Partial<T> sum, const Words<T>* totals) const {
    sum = {detail::total_in_order(sum, totals, radix - section % radix, op), true};
#pragma unroll 1
    for (int level = 1;; ++level) {
      if (lane_index() == 0) entry(level, index_at(level)).fill(sum.value);
      if (index_at(level) % radix != radix - 1) return;
      sum = earlier_siblings(level).then(sum.value, op);
    }
  }
};

}  // namespace rowbench::detail
