// Passes a running total for each column from tile to tile: in registers within a block, and between blocks
// as column_index.hpp lays out. The grouping does not depend on timing.
#pragma once

#include <rowbench/detail/columns/column_lane.cuh>
#include <rowbench/detail/schedule/mailbox.cuh>

namespace rowbench::detail {

/// `Place` has a block's `index()`, its `part()` of the row, and the first `mailbox_of(entry)`.
template <class T, class Place>
class ColumnLookBack {
 public:
  /// `cells` are for a GroupScan.
  __device__ ColumnLookBack(Mailbox<T>* mailboxes, void* cells, Place place)
      : mailboxes_(mailboxes), cells_(cells), place_(place) {}

  /// Takes the total of the part's column, and if it is `wanted` returns that of the earlier parts. Called by
  /// the whole block.
  ///
  /// Levels whose entries this block must close are gathered one by one, since others wait for them, and the
  /// rest at once.
  template <class Op>
  __device__ Partial<T> operator()(const ColumnLane& lane, const T& own, bool wanted, Op op) const {
    const ColumnIndex index = place_.index();
    const int part = place_.part(), closed = index.highest_closed(part);
    Partial<T> carry;
    const auto publish = [&](int level) {
      if (level <= closed && lane.exists && lane.group == 0)
        mailbox(index.entry_of(part, level), lane).fill(carry.then(own, op).value);
    };
#pragma unroll 1
    for (int level = 0; level < index.chain;) {
      publish(level);
      if (level >= closed && !wanted) return carry;
      const int end = level < closed ? level + 1 : index.chain + 1;
      if (const Partial<T> sum = gather(lane, level, end, op); sum.present)
        carry = carry.after(sum.value, op);
      if ((level = end) > index.chain) return carry;
    }
    if (lane.exists && index.count_at(part, index.chain) > 0)
      carry = carry.after(mailbox(index.entry_of(part, index.chain) - 1, lane).await(column_pause_ns), op);
    publish(index.chain);
    return carry;
  }

 private:
  __device__ Mailbox<T>& mailbox(std::int64_t entry, const ColumnLane& lane) const {
    return mailboxes_[place_.mailbox_of(entry) + lane.column];
  }

  /// The total of the carry's entries in some levels. Each group takes a run of them.
  template <class Op>
  __device__ Partial<T> gather(const ColumnLane& lane, int level, int end, Op op) const {
    constexpr int batch = clamped<int>(16 / sizeof(T), 1, 4);
    int count = 0;
    for (; level < end; ++level) count += place_.index().count_at(place_.part(), level);
    if (count == 0) return {};
    const int run = ceil_div(count, lane.groups), first = lane.group * run,
              last = lane.exists ? lesser(first + run, count) : 0;
    Partial<T> sum;
#pragma unroll 1
    for (int nth = first; nth < last; nth += batch) {
      Mailbox<T>* boxes[batch];
      Partial<T> seen[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k)
        boxes[k] = &mailbox(place_.index().nth_entry(place_.part(), end, lesser(nth + k, last - 1)), lane);
      for (;; __nanosleep(column_pause_ns)) {
        bool has_all = true;
#pragma unroll
        for (int k = 0; k < batch; ++k) has_all &= (seen[k] = boxes[k]->peek()).present;
        if (has_all) break;
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (nth + k < last) sum = sum.then(seen[k].value, op);
      }
    }
    const GroupScan<T> scan(cells_, lane, ceil_div(count, run), sum.value, sum.present ? lane.group : 0, op);
    return {lane.exists ? scan.last() : sum.value, lane.exists};
  }

  Mailbox<T>* mailboxes_;
  void* cells_;
  Place place_;
};

template <class T>
class ColumnCarry {
  struct Place {
    const ColumnPlan& plan;
    const ColumnShare& share;

    __device__ ColumnIndex index() const { return plan.index(); }
    __device__ int part() const { return share.part; }
    __device__ std::int64_t mailbox_of(std::int64_t entry) const {
      return (entry * plan.sequences() + share.sequence) * plan.width();
    }
  };

 public:
  __device__ ColumnCarry(Mailbox<T>* mailboxes, void* cells, const ColumnPlan& plan, const ColumnShare& share)
      : plan_(plan), look_back_(mailboxes, cells, {plan, share}) {}

  /// Takes the total of a tile's column, and returns that of the row's earlier lines. Unless the carry is
  /// `wanted`, the result may lack those of other blocks. Called by the whole block.
  template <class Op>
  __device__ Partial<T> exchange(const ColumnLane& lane, const ColumnTile& tile, const T& total, bool wanted,
                                 Op op) {
    const Partial<T> in_block = running_;
    if (lane.exists) running_ = running_.then(total, op);
    if (plan_.parts() == 1 || !tile.ends_share) return in_block;
    const Partial<T> before = look_back_(lane, running_.value, wanted, op);
    return before.present ? in_block.after(before.value, op) : in_block;
  }

 private:
  const ColumnPlan& plan_;
  ColumnLookBack<T, Place> look_back_;
  Partial<T> running_;
};

}  // namespace rowbench::detail
