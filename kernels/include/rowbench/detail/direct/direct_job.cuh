// How a team of threads totals a range of items straight from global memory.
#pragma once

#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/detail/direct/octets.cuh>

namespace rowbench::detail {

template <class Reduction, class In>
constexpr DirectWork work_of() {
  constexpr bool is_logsumexp = std::same_as<Reduction, LogSumExpReduction<float>>;
  if (sizeof(ValueOf<In>) == 2 && alignof(ValueOf<In>) == 2 &&
      (is_logsumexp || std::same_as<Reduction, ArgmaxReduction<float>> ||
       std::same_as<Reduction, ArgmaxReduction<float, true>>)) {
    if (cuda::std::is_pointer_v<In>) return DirectWork::octets;
    if (is_logsumexp) return DirectWork::costly;
  }
  if (std::same_as<Reduction, LogSumExpReduction<double>>) return DirectWork::costly;
  constexpr bool is_plain = cuda::std::is_pointer_v<In> && cuda::std::is_arithmetic_v<ValueOf<In>> &&
                            sizeof(ValueOf<In>) >= 4 &&
                            sizeof(typename Reduction::Total) == sizeof(ValueOf<In>);
  return is_plain ? DirectWork::plain : DirectWork::light;
}

template <class In, class Out, CommutingReductionOf<ValueOf<In>> Reduction>
struct DirectJob : Reduction {
  using Total = typename Reduction::Total;
  using Value = ValueOf<In>;
  static constexpr DirectWork work = work_of<Reduction, In>();

  In in;
  Out out;

  /// How many members get any of a team's items, if there are so many.
  __device__ static int sharers(ItemRange items) {
    const unsigned length = items.length();
    return work == DirectWork::octets ? greater(length / octet_items, length % octet_items) : length;
  }

  /// One member's total of a team's items. The first row starts at item `origin` of the input.
  __device__ Partial<Total> fold(const DirectPlan& plan, std::int64_t origin, ItemRange items,
                                 int member) const {
    // After octets there are at most seven items.
    constexpr int most = work == DirectWork::octets
                             ? 2
                             : clamped<int>(direct_tuning.batch_bytes / sizeof(Value), 2, DirectPlan::batch);
    Partial<Total> total;
    // Multiplying by the stride takes fewer instructions than the shift that the compiler would make of it.
    const auto stride = static_cast<int>(opaque(1U << plan.team_bits));
    if constexpr (work == DirectWork::octets) {
      const int octets = static_cast<unsigned>(items.length()) / octet_items;
      total = fold_octets(in + origin, items.begin + member * octet_items, stride * octet_items,
                          (octets - member + stride - 1) >> plan.team_bits);
      items.begin += octets * octet_items;
    }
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
    // Else the compiler keeps addresses from batch to batch, and with two inputs spills.
    const In at = items + static_cast<int>(opaque(static_cast<unsigned>(first)));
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

  /// Octets count from the start of the team's items, so that their alignment does not change the grouping.
  __device__ Partial<Total> fold_octets(In items, int first, int stride, int count) const {
    constexpr int most = direct_tuning.batch_bytes / sizeof(Octet<Value>);
    Partial<Total> total;
#pragma unroll 1
    for (; count > 0; count -= most, first += most * stride) {
      Words<Octet<Value>> octets[most];
      detail::read_octets(octets, items + first, stride, count);
#pragma unroll
      for (int j = 0; j < most; ++j) {
        if (j < count) total = total.then(this->total_of(octets[j].value(), first + j * stride), this->op);
      }
    }
    return total;
  }

  /// Gives a team's first member the total of the first `active`. Called by the whole block, at most once.
  __device__ Total across_team(Total total, int team, int member, int active) const {
    active = lesser(active, team);
    total = across_lanes(total, team, lesser(active - member, warp_size - lane_index()));
    if (team <= warp_size) return total;
    __shared__ Words<Total> of_warp[DirectPlan::threads / warp_size];
    if (lane_index() == 0) of_warp[warp_index()] = Words<Total>::of(total);
    __syncthreads();
    if (member >= warp_size) return total;
    const int onward = ceil_div<unsigned>(active, warp_size) - member;
    return across_lanes(onward > 0 ? of_warp[warp_index() + member].value() : total, team, onward);
  }

  __device__ void write(int row, ItemRange items, const Total& total) const {
    detail::write_item(out, row, items.length() > 0 ? this->close(total, items.begin) : this->empty());
  }

  /// The total of `onward` lanes from this one on.
  __device__ Total across_lanes(Total total, int team, int onward) const {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      if (work == DirectWork::octets && distance >= team) break;
      const Total later = detail::shuffle(total, lane_index() + distance);
      if (distance < onward) total = this->merge(total, later);
    }
    return total;
  }
};

}  // namespace rowbench::detail
