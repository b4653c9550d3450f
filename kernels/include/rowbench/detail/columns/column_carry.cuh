// Passes a running total for each column from tile to tile: in registers within a block, and between blocks
// as column_index.hpp lays out. The grouping does not depend on timing.
#pragma once

#include <rowbench/detail/columns/column_lane.cuh>
#include <rowbench/detail/schedule/mailbox.cuh>

namespace rowbench::detail {

template <class T>
class ColumnCarry {
 public:
  /// `cells` are for a GroupScan.
  __device__ ColumnCarry(Mailbox<T>* mailboxes, void* cells, const ColumnPlan& plan, const ColumnShare& share)
      : mailboxes_(mailboxes), cells_(cells), plan_(plan), share_(share) {}

  /// Takes the total of a tile's column, and returns that of the row's earlier lines. Unless the carry is
  /// `wanted`, the result may lack those of other blocks. Called by the whole block.
  template <class Op>
  __device__ Partial<T> exchange(const ColumnLane& lane, const ColumnTile& tile, const T& total, bool wanted,
                                 Op op) {
    const Partial<T> in_block = running_;
    if (lane.exists) running_ = running_.then(total, op);
    if (plan_.parts() == 1 || !tile.ends_share) return in_block;
    const Partial<T> before = look_back(lane, wanted, op);
    return before.present ? in_block.after(before.value, op) : in_block;
  }

 private:
  __device__ Mailbox<T>& mailbox(std::int64_t entry, const ColumnLane& lane) const {
    return mailboxes_[(entry * plan_.sequences() + share_.sequence) * plan_.width() + lane.column];
  }

  /// Levels whose entries this block must close are gathered one by one, since others wait for them, and the
  /// rest at once.
  template <class Op>
  __device__ Partial<T> look_back(const ColumnLane& lane, bool wanted, Op op) const {
    const ColumnIndex index = plan_.index();
    const int part = share_.part, closed = index.highest_closed(part);
    Partial<T> carry;
    const auto publish = [&](int level) {
      if (level <= closed && lane.exists && lane.group == 0)
        mailbox(index.entry_of(part, level), lane).fill(carry.then(running_.value, op).value);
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

  /// The total of the carry's entries in some levels. Each group takes a run of them.
  template <class Op>
  __device__ Partial<T> gather(const ColumnLane& lane, int level, int end, Op op) const {
    constexpr int batch = clamped<int>(16 / sizeof(T), 1, 4);
    int count = 0;
    for (; level < end; ++level) count += plan_.index().count_at(share_.part, level);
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
        boxes[k] = &mailbox(plan_.index().nth_entry(share_.part, end, lesser(nth + k, last - 1)), lane);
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
  const ColumnPlan& plan_;
  const ColumnShare& share_;
  Partial<T> running_;
};

}  // namespace rowbench::detail
