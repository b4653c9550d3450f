// Reductions of every row.
#pragma once

#include <host/fold.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

template <class Strip, class V = typename Strip::Lanes>
ROWBENCH_INLINE V length_of(const Strip& strip) {
  return splat<V>(static_cast<ElementOf<V>>(strip.length));
}

/// With `averages` each is divided by its row's length.
template <bool IsCanonical, class T, class Out>
[[gnu::noinline]] void sums(const Shape& shape, const T* in, Out* out, bool averages = false) {
  using V = Vector<Wide<Out>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto totals = reduce<std::conditional_t<IsCanonical, CanonicalSum<V>, Sum<V>>>(strip, items_of(in));
    put_results(strip, out, [&](int slot) {
      return !std::integral<Out> && averages ? totals[slot] / length_of(strip) : totals[slot] + 0;
    });
  });
}

template <bool IsCanonical, class T>
[[gnu::noinline]] void dot(const Shape& shape, const T* x, const T* y, T* out) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto totals = reduce<std::conditional_t<IsCanonical, CanonicalSum<V>, Sum<V>>>(
        strip, [=](const Place<V>& place) ROWBENCH_INLINED { return place.load(x) * place.load(y); });
    put_results(strip, out, [&](int slot) { return totals[slot] + 0; });
  });
}

/// Where each row first has the rank that is `best`, or -1. Lanes count positions in spans of 2^30.
template <class Strip, class Ranks, class V = typename Strip::Lanes>
ROWBENCH_INLINE void find_first(const Strip& strip, const Ranks& ranks, const Slots<Strip>& best,
                                std::int64_t* columns) {
  using Positions = MaskOf<V>;
  constexpr std::int64_t span = 1 << 30;
  std::fill_n(columns + strip.result, strip.columns, -1);
  for (std::int64_t first = (strip.length - 1) / span * span; first >= 0; first -= span) {
    const auto found = reduce<Maximum<Positions>>(
        strip.part(first, std::min(span, strip.length - first)),
        [ranks, &best](const auto& place) ROWBENCH_INLINED {
          const V rank = ranks(place);
          const Positions negated = -static_cast<ElementOf<Positions>>(place.position) - Strip::positions();
          return (rank == best[place.slot]) | is_nan(rank) ? negated : Maximum<Positions>::identity();
        });
    for (int column = 0; column < strip.columns; ++column) {
      const std::int64_t negated = found[column / lanes_of<V>][column % lanes_of<V>];
      if (negated > -span) columns[strip.result + column] = first - negated;
    }
  }
}

/// Writes the extremes, or if `out` is null their columns. A NaN beats any number.
template <class T>
[[gnu::noinline]] void extremes(const Shape& shape, const T* in, T* out, std::int64_t* columns,
                                Extreme extreme) {
  using V = Vector<Wide<T>>;
  using Limits = std::numeric_limits<std::conditional_t<std::integral<T>, T, Wide<T>>>;
  const Ranking<V> rank(extreme);
  const V of_empty_row = Limits::has_infinity
                             ? rank(Maximum<V>::identity())
                             : splat<V>(extreme == Extreme::least ? Limits::max() : Limits::min());
  const auto ranks = [=](const Place<V>& place) ROWBENCH_INLINED { return rank(place.load(in)); };
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto best = reduce<Maximum<V>>(strip, ranks);
    if (columns != nullptr) return find_first(strip, ranks, best, columns);
    put_results(strip, out, [&](int slot) { return strip.length > 0 ? rank(best[slot]) : of_empty_row; });
  });
}

template <class T>
[[gnu::noinline]] void logsumexp(const Shape& shape, const T* in, T* out) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto largest = reduce<Maximum<V>>(strip, items_of(in));
    const auto totals = reduce<Sum<V>>(strip, [in, &largest](const Place<V>& place) ROWBENCH_INLINED {
      return exp(place.load(in) - largest[place.slot]);  // NaN unless the largest is finite.
    });
    put_results(strip, out, [&](int slot) {
      return totals[slot] >= 1 ? largest[slot] + log(totals[slot]) : largest[slot];
    });
  });
}

template <class T>
[[gnu::noinline]] void mean_variance(const Shape& shape, const T* in, T* means, T* variances) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    auto mean = reduce<Sum<V>>(strip, items_of(in));
    for (int slot = 0; slot < strip.slots; ++slot) mean[slot] /= length_of(strip);
    const auto squares = reduce<Sum<V>>(strip, [in, &mean](const Place<V>& place) ROWBENCH_INLINED {
      const V deviation = place.load(in) - mean[place.slot];
      return deviation * deviation;
    });
    put_results(strip, means, [&](int slot) { return mean[slot]; });
    put_results(strip, variances, [&](int slot) { return squares[slot] / length_of(strip); });
  });
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
