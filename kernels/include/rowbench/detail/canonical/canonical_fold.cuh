// Turns a tile's items into their inclusive results in the canonical order, in shared memory.
// docs/canonical-order.md names the terms.
#pragma once

#include <rowbench/detail/canonical/own_groups.cuh>
#include <rowbench/detail/canonical/tile_totals.cuh>
#include <rowbench/detail/canonical/upper_terms.cuh>
#include <rowbench/detail/tiled/row_engine.cuh>

namespace rowbench::detail {

struct KeepEarlier {
  __device__ int operator()(int earlier, int) const { return earlier; }
};

/// What is kept for a section lies at its start over `section_items`.
template <class Total, class Op, int Threads, int Length, int TotalsBytes>
struct CanonicalShared {
  static constexpr int length = Length, sections = Threads * Length / section_items + 1;
  using OpenHead = BlockPrefix<int, KeepEarlier, Threads>;

  alignas(Words<Total>) alignas(Total) std::byte totals[greater(TotalsBytes, 1)];
  typename OpenHead::Shared open_head;
  Words<Total> section_total[sections];
  typename OpenRow<Total, Op>::Shared open_row;
  UpperTerms<Total> of_open_row, of_section[sections];
};

/// `Totals` is one of tile_totals.cuh. With `OnlyRowEnds`, only the result of each row's last item is
/// completed.
template <class Shared, class Image, class Totals, class Op, bool OnlyRowEnds>
class CanonicalFold {
  static constexpr int length = Shared::length;
  using Total = typename Totals::Value;
  using OpenHead = typename Shared::OpenHead;
  using Groups = OwnGroups<length>;

 public:
  __device__ CanonicalFold(Shared& shared, const Image& image, Totals totals, const Tile& tile, Op op)
      : shared_(shared), image_(image), totals_(totals), tile_(tile), op_(op) {}

  __device__ const Totals& totals() const { return totals_; }

  /// `term(item)` gives a Total, or what converts to one. Called by the whole block, and ends with a barrier.
  template <class RowsOfTile, class Term>
  __device__ void run(const RowsOfTile& rows, const Slice<length>& slice, const CarryTree<Total>& tree,
                      Term term) const {
    const std::int64_t origin = tree.exists() ? rows.begin_of(0) : 0;
    const std::int64_t row_begin = tile_.link.takes_carry() ? rows.begin_of(tile_.first_row) : 0;
    const OpenHead open_head(shared_.open_head, slice.start + highest_bit(slice.heads | 1), slice.heads != 0,
                             ceil_div(tile_.count, length), {});
    const Groups groups(rows, tile_, slice, slice.items != 0 ? open_head.before({}).value : 0);

    scan_groups(slice, groups, term);
    if (!__syncthreads_or(groups.later[0].length > 0)) return;

    Partial<Total> p1[Groups::most_later];
#pragma unroll
    for (int k = 0; k < Groups::most_later; ++k) p1[k] = total_section(groups.later[k], tree, origin);
    __syncthreads();

    if (tile_.link.takes_carry()) {
      const OpenRow<Total, Op> row{shared_.open_row, tree, op_, row_begin - origin,
                                   static_cast<unsigned>((tile_.begin - row_begin) / section_items)};
      row.look_back(shared_.of_open_row, !OnlyRowEnds || tile_.ended_rows > 0, shared_.section_total,
                    tile_.ended_rows == 0 ? tile_.count / section_items : 0);
      __syncthreads();
    }
#pragma unroll
    for (const LaterGroup& group : groups.later) find_upper_terms(group);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Groups::most_later; ++k) complete(groups.later[k], p1[k]);
    __syncthreads();
  }

  /// The result of the item before the tile's first, if it is of the same row.
  __device__ Total before_tile() const {
    Partial<Total> total;
    if (tile_.link.takes_carry())
      shared_.of_open_row.for_each(shared_.of_open_row.section,
                                   [&](const Total& term) { total = total.after(term, op_); });
    return total.value;
  }

 private:
  /// Leaves P0 in the place of each item. Threads walk their slices in step, from wherever their first group
  /// begins, which keeps them in different banks.
  template <class Term>
  __device__ void scan_groups(const Slice<length>& slice, const Groups& groups, Term term) const {
    Total total = blank<Total>();
    if (groups.heads != 0) {
      const auto own = opaque(slice.items & (groups.heads | (0 - groups.heads))),
                 joins = opaque(own & ~groups.heads);
      auto keep = totals_.keeper(slice, groups, own);
      slice.for_each(image_, [&](int j, const auto& value) {
        total = op_.extend(total, has_bit(own, j) ? term(value) : blank<decltype(term(value))>(),
                           has_bit(joins, j));
        keep(j, total);
      });
    }
    __syncthreads();
    const int end = slice.start + length;
    detail::for_each_in_order(
        end, end + groups.overrun, [&](int i) { return image_.get(i); },
        [&](int i, const auto& value) {
          total = op_.extend(total, term(value));
          if (!Totals::is_sparse) totals_.set(i, total);
        });
    if (Totals::is_sparse && groups.overrun > 0) totals_.set(end + groups.overrun - 1, total);
  }

  __device__ bool is_wanted(const LaterGroup& group) const {
    return OnlyRowEnds ? group.ends_row : group.length > 0;
  }

  /// Returns the group's P1. If the group fills its section, it also gives out that section's total.
  __device__ Partial<Total> total_section(const LaterGroup& group, const CarryTree<Total>& tree,
                                          std::int64_t origin) const {
    const bool fills = group.length == radix && group.index() == radix - 1;
    if (!(fills || is_wanted(group)) || group.index() == 0) return {};
    const int first = group.section_start();
    const auto total_of = [&](int index) {
      return totals_.of_earlier_group(first + index * radix + radix - 1);
    };
    Total sum = total_of(0);
    detail::for_each_in_order(1, group.index(), total_of,
                              [&](int, const Total& total) { sum = op_(sum, total); });
    if (fills) {
      const Total whole = op_(sum, totals_.get(group.start + radix - 1));
      shared_.section_total[first / section_items] = Words<Total>::of(whole);
      if (tree.exists())
        tree.entry(0, static_cast<int>((tile_.begin + first - origin) / section_items)).fill(whole);
    }
    return {sum, true};
  }

  __device__ bool is_in_open_row(const LaterGroup& group) const {
    return group.head == 0 && tile_.link.takes_carry();
  }
  __device__ bool has_upper_terms(const LaterGroup& group) const {
    return group.section_start() > group.head || is_in_open_row(group);
  }

  /// By one group of each section.
  __device__ void find_upper_terms(const LaterGroup& group) const {
    if (!is_wanted(group) || !has_upper_terms(group) || (!OnlyRowEnds && group.index() > 0)) return;
    const int own = group.section_start() / section_items;
    UpperTerms<Total>& terms = shared_.of_section[own];
    terms.section = 0;
    if (is_in_open_row(group)) terms = shared_.of_open_row;
    const int first = group.head / section_items;
    terms.pass(shared_.section_total + first, own - first, op_);
  }

  /// Puts the terms from P1 up before the group's items. Called by whole warps.
  __device__ void complete(const LaterGroup& group, const Partial<Total>& p1) const {
    if constexpr (OnlyRowEnds) {
      if (is_wanted(group)) put_terms_before<1, 1, true>(group, p1, group.length - 1);
    } else {
      constexpr int batch = sizeof(Total) <= 4 ? 8 : sizeof(Total) <= 12 ? 4 : Unbounded<Total> ? 2 : 1;
      const bool are_full = sizeof(Total) <= 4 && __all_sync(all_lanes, group.length % radix == 0);
      if (!is_wanted(group)) return;
      if (are_full) return put_terms_before<radix, batch, true>(group, p1, lane_index());
      put_terms_before<radix, batch, false>(group, p1, lane_index());
    }
  }

  /// For the group's items `k ^ key`, with k below `Count`. A key for each lane keeps them in different
  /// banks.
  template <int Count, int Batch, bool AllExist>
  __device__ void put_terms_before(const LaterGroup& group, const Partial<Total>& p1, unsigned key) const {
    const UpperTerms<Total>& terms =
        shared_.of_section[static_cast<unsigned>(group.section_start()) / section_items];
    const unsigned section = has_upper_terms(group) ? terms.section : 0;
    const Words<Total> filler = Words<Total>::of(totals_.get(group.start + (OnlyRowEnds ? key : 0)));
    // The lowest terms stay in registers, where there is room, so that no batch waits for them again.
    constexpr int held = Count > 1 && sizeof(Total) <= 4 ? 4 : 0;
    Words<Total> lowest[held + 1];
#pragma unroll
    for (int level = 0; level < held; ++level) lowest[level] = terms.term[level];
#pragma unroll 1
    for (unsigned done = 0; done < Count; done += Batch) {
      unsigned nth[Batch];
      Words<Total> values[Batch];
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        nth[k] = opaque(key ^ done ^ k);
        values[k] =
            AllExist || nth[k] < group.length ? Words<Total>::of(totals_.get(group.start + nth[k])) : filler;
      }
      const auto put_before = [&](const Total& term) {
#pragma unroll
        for (Words<Total>& value : values) value = Words<Total>::of(op_(term, value.value()));
      };
      if (p1.present) put_before(p1.value);
#pragma unroll
      for (int level = 0; level < held; ++level) {
        if ((section >> level * radix_bits) % radix != 0) put_before(lowest[level].value());
      }
      terms.for_each(section & ~low_bits(held * radix_bits), put_before);
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        if (AllExist || nth[k] < group.length) totals_.set(group.start + nth[k], values[k].value());
      }
    }
  }

  Shared& shared_;
  const Image& image_;
  Totals totals_;
  const Tile& tile_;
  Op op_;
};

}  // namespace rowbench::detail
