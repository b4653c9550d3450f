// Scans and reductions of a strip, by any operator. `term(place)` gives the totals of single items.
#pragma once

#include <host/tree.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

template <int Lanes>
constexpr int one_before(int lane) {
  return Lanes - 1 + lane;
}
template <int Lanes>
constexpr int last_lane(int /*lane*/) {
  return Lanes - 1;
}
template <int Distance>
constexpr int partner(int lane) {
  return lane ^ Distance;
}
template <int Distance>
constexpr int end_of_lower_half(int lane) {
  return (lane & -(2 * Distance)) + Distance - 1;
}

/// Every lane gets the total of all, by an operator that commutes.
template <class Op, class V, int Distance = lanes_of<V> / 2>
ROWBENCH_INLINE typename Op::Total total_of_lanes(typename Op::Total lanes) {
  lanes = Op::join(lanes, shuffled<partner<Distance>>(lanes, lanes));
  if constexpr (Distance > 1) return total_of_lanes<Op, V, Distance / 2>(lanes);
  return lanes;
}

/// Sklansky's scan, in which a sum of non-negative items never decreases.
template <class Op, class V, int Distance = 1>
ROWBENCH_INLINE typename Op::Total scan_of_lanes(typename Op::Total lanes) {
  lanes = either((lane_numbers<V>() & Distance) != 0,
                 Op::join(shuffled<end_of_lower_half<Distance>>(lanes, lanes), lanes), lanes);
  if constexpr (2 * Distance < lanes_of<V>) return scan_of_lanes<Op, V, 2 * Distance>(lanes);
  return lanes;
}

/// What later items need of a total.
template <class Op, class Total>
ROWBENCH_INLINE Total carried(const Total& total) {
  if constexpr (requires { Op::carried(total); }) return Op::carried(total);
  return total;
}

template <class V, class Total>
ROWBENCH_INLINE Total last_of(const Total& totals) {
  return shuffled<last_lane<lanes_of<V>>>(totals, totals);
}

/// The running totals of a vector of a row's terms, after `carry` unless they are the first. The carry moves
/// past them. Where a join is cheap, a second one keeps the shuffle out of the chain of carries.
template <class Op, class V, class Total>
ROWBENCH_INLINE Total running_totals(Total terms, Total& carry, bool are_first) {
  if constexpr (requires { Op::could_leave_range(terms); }) {
    if (Op::could_leave_range(terms)) [[unlikely]] {
      for (int lane = are_first ? 1 : 0; lane < lanes_of<V>; ++lane)
        terms = either(lane_numbers<V>() == lane,
                       Op::join(shuffled<one_before<lanes_of<V>>>(carry, terms), terms), terms);
      carry = carried<Op>(last_of<V>(terms));
      return terms;
    }
  }
  terms = scan_of_lanes<Op, V>(terms);
  const Total through = are_first ? terms : Op::join(carry, terms);
  carry = carried<Op>(are_first || sizeof(Total) > sizeof(V) ? last_of<V>(through)
                                                             : Op::join(carry, last_of<V>(terms)));
  return through;
}

template <class Op, class V, class Term>
ROWBENCH_INLINE typename Op::Total padded(const Place<V>& place, const Term& term) {
  const typename Op::Total terms = term(place);
  return place.is_full() ? terms : either(place.has_item(), terms, Op::identity());
}

/// The canonical running sums of up to 32 groups, in place. The processor overlaps the groups' chains.
template <class T>
void sum_groups(T* items, int count) {
  T before = -T{};
  for (int first = 0; first < count; first += 32) {
    T sum = -T{};
    for (int i = first; i < std::min(first + 32, count); ++i) items[i] = before + (sum += items[i]);
    before += sum;
  }
}

struct NoWrite {
  void operator()(const auto&... /*all*/) const {}
};

/// `write(place, total)` is given each item's total from the row's start: with it, or if `exclusive` without.
template <class Op, class V, class Node, class Term, class Write>
ROWBENCH_INLINE void scan_leaf(const Along<V> strip, const Node node, bool exclusive, const Term term,
                               const Write write, auto& totals) {
  constexpr int lanes = lanes_of<V>;
  std::array<ElementOf<V>, IsInOrder<Op> ? Tree<Op, Along<V>>::leaf_size : 0> staged;
  if constexpr (IsInOrder<Op>) {
    std::int64_t position = node.first;
    for (; position < node.last; position += lanes)
      store(&staged[position - node.first], padded<Op>(strip.at(position), term));
    sum_groups(staged.data(), static_cast<int>(position - node.first));
  }
  typename Op::Total carry = Op::identity();
  const auto step = [&](const Place<V>& place) ROWBENCH_INLINED {
    const std::int64_t position = place.position;
    const typename Op::Total before = carry;
    typename Op::Total through;
    if constexpr (IsInOrder<Op>) {
      through = load<V>(&staged[position - node.first]);
      carry = last_of<V>(through);
    } else {
      through = running_totals<Op, V>(padded<Op>(place, term), carry, position == node.first);
    }
    if (node.is_final)
      write(place, node.completed(exclusive ? shuffled<one_before<lanes>>(before, through) : through, 0));
  };
  std::int64_t position = node.first;
  for (; !strip.reverse && position + lanes <= node.last; position += lanes) step(strip.full_at(position));
  for (; position < node.last; position += lanes) step(strip.at(position));
  totals[0] = carry;
}

/// A few lines are taken together, which keeps a total in a register. More wide ones would evict each other
/// from L1 where the stride is a power of two.
template <class Op, class V, class Node, class Term, class Write>
ROWBENCH_INLINE void scan_leaf(const Across<V> strip, const Node node, bool exclusive, const Term term,
                               const Write write, auto& totals) {
  constexpr bool reduces = std::same_as<Write, NoWrite>;
  const std::int64_t few = node.is_final ? 2 : 4,
                     together = strip.slots <= (node.is_final ? 2 : 8) ? 32 : few,
                     lines = strip.slots == 1 ? node.last - node.first : together,
                     step = strip.reverse ? -strip.stride : strip.stride;
  for (int slot = 0; slot < strip.slots; ++slot) totals[slot] = Op::identity();
  for (std::int64_t first = node.first; first < node.last; first += lines) {
    const std::int64_t last = std::min(first + lines, node.last);
    for (int slot = 0; slot < strip.slots; ++slot) {
      typename Op::Total before = totals[slot];
      Place<V> place = strip.at(first, slot);
      place.ahead = std::max(together, 2 * few) * step;
      const auto walk = [&](bool loads_all) ROWBENCH_INLINED {
        place.loads_all = loads_all;
        if (loads_all && !reduces) place.count = lanes_of<V>;
        for (; place.position < last; ++place.position, place.index += step) {
          const typename Op::Total own = term(place), through = !Op::regroups && place.position == 0
                                                                    ? own
                                                                    : Op::join(before, own);
          if (node.is_final) write(place, node.completed(exclusive ? before : through, slot));
          before = carried<Op>(through);
        }
      };
      // A constant spares a test for each line.
      place.is_full() || (reduces && last + lanes_of<V> <= strip.length) ? walk(true) : walk(false);
      totals[slot] = before;
    }
  }
}

/// Returns the totals of the strip's rows.
template <class Op, class Strip, class Term, class Write>
ROWBENCH_INLINE auto scan(const Strip& strip, bool exclusive, const Term& term, const Write& write) {
  return Tree<Op, Strip>::fold(strip, true, [&](const auto& node, auto& totals) ROWBENCH_INLINED {
    scan_leaf<Op>(strip, node, exclusive, term, write, totals);
  });
}

/// Four totals hide the latency of the operator.
template <class Op, class V, class Term>
ROWBENCH_INLINE typename Op::Total reduce_along(const Along<V> strip, std::int64_t first, std::int64_t last,
                                                const Term term) {
  constexpr int lanes = lanes_of<V>;
  typename Op::Total total = Op::identity();
  if (last - first >= 4 * lanes) {
    typename Op::Total second = total, third = total, fourth = total;
    for (; last - first >= 4 * lanes; first += 4 * lanes) {
      const auto full = [&](int nth) { return strip.full_at(first + nth * lanes); };
      total = Op::join(total, term(full(0)));
      second = Op::join(second, term(full(1)));
      third = Op::join(third, term(full(2)));
      fourth = Op::join(fourth, term(full(3)));
    }
    total = Op::join(Op::join(total, second), Op::join(third, fourth));
  }
  for (; first < last; first += lanes) total = Op::join(total, padded<Op>(strip.at(first), term));
  return total_of_lanes<Op, V>(total);
}

/// The operator must commute, and the strip must not be in reverse.
template <class Op, class Strip, class Term>
ROWBENCH_INLINE auto reduce(const Strip& strip, const Term& term) {
  return Tree<Op, Strip>::fold(strip, false, [&](const auto& node, auto& totals) ROWBENCH_INLINED {
    Strip forward = strip;
    forward.reverse = false;
    if constexpr (Strip::is_along && !IsInOrder<Op>) {
      totals[0] = reduce_along<Op>(forward, node.first, node.last, term);
    } else {
      scan_leaf<Op>(forward, decltype(node){node.first, node.last, nullptr, false}, false, term, NoWrite{},
                    totals);
    }
  });
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
