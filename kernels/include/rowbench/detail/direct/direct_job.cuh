// How a team of threads totals a range of items straight from global memory.
#pragma once

#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/direct/direct_plan.hpp>

namespace rowbench::detail {

template <class In, class Out, CommutingReductionOf<ValueOf<In>> Reduction>
struct DirectJob : Reduction {
  using Total = typename Reduction::Total;
  using Value = ValueOf<In>;

  In in;
  Out out;

  /// One member's total of a team's items. The first row starts at item `origin` of the input.
  __device__ Partial<Total> fold(const DirectPlan& plan, std::int64_t origin, ItemRange items,
                                 int member) const {
    constexpr int most = clamped<int>(64 / sizeof(Value), 2, DirectPlan::batch);
    Partial<Total> total;
    // Multiplying by the stride takes fewer instructions than the shift that the compiler would make of it.
    const auto stride = static_cast<int>(opaque(1U << plan.team_bits));
    int first = items.begin + member, count = (items.end - first + stride - 1) >> plan.team_bits;
#pragma unroll 1
    for (; count > most / 2; count -= most, first += most * stride)
      fold_batch<most>(total, in + origin, first, stride, count);
    if (count > 0) fold_batch<most / 2>(total, in + origin, first, stride, count);
    return total;
  }

  /// All of a batch is read before any of it is used, so that the reads overlap.
  template <int Most>
  __device__ void fold_batch(Partial<Total>& total, In items, int first, int stride, int count) const {
    Words<Value> values[Most];
    const In at = items + first;
#pragma unroll
    for (int j = 0; j < Most; ++j) {
      if (j == 0 || j < count) values[j] = Words<Value>::of(detail::read_item(at + std::int64_t{j} * stride));
    }
    total = total.then(this->term(values[0].value(), first), this->op);
#pragma unroll
    for (int j = 1; j < Most; ++j) {
      if (j < count) total.value = this->op(total.value, this->term(values[j].value(), first + j * stride));
    }
  }

  /// Gives a team's first member the total of the first `active`. Called by the whole block, at most once.
  __device__ Total across_team(Total total, int team, int member, int active) const {
    active = lesser(active, team);
    total = across_lanes(total, lesser(active - member, warp_size - lane_index()));
    if (team <= warp_size) return total;
    __shared__ Words<Total> of_warp[DirectPlan::threads / warp_size];
    if (lane_index() == 0) of_warp[warp_index()] = Words<Total>::of(total);
    __syncthreads();
    if (member >= warp_size) return total;
    const int onward = ceil_div<unsigned>(active, warp_size) - member;
    return across_lanes(onward > 0 ? of_warp[warp_index() + member].value() : total, onward);
  }

  __device__ void write(int row, ItemRange items, const Total& total) const {
    detail::write_item(out, row, items.length() > 0 ? this->close(total, items.begin) : this->empty());
  }

  /// The total of `onward` lanes from this one on.
  __device__ Total across_lanes(Total total, int onward) const {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const Total later = detail::shuffle(total, lane_index() + distance);
      if (distance < onward) total = this->merge(total, later);
    }
    return total;
  }
};

}  // namespace rowbench::detail
