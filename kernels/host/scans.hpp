// Scans of every row. An output may be an input.
#pragma once

#include <host/fold.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

struct SumOptions {
  bool reverse = false, exclusive = false;
  int spacing = 1;  ///< How far apart the results are.
};

template <bool IsCanonical, class T, class Out>
[[gnu::noinline]] void running_sums(const Shape& shape, const T* in, Out* out, SumOptions options) {
  using V = Vector<Wide<Out>>;
  using Op = std::conditional_t<IsCanonical, CanonicalSum<V>, Sum<V>>;
  const V zero = options.exclusive ? V{} : -V{};  // The first turns -0 into 0.
  const auto write = [=](const Place<V>& place, V sums) ROWBENCH_INLINED {
    sums += zero;
    if (options.spacing == 1) [[likely]]
      return place.store(out, sums);
    const auto stored = stored_as<Out>(sums);
    for (int lane = 0; lane < place.count; ++lane)
      out[(place.index + lane) * options.spacing] = bits_as<Out>(stored[lane]);
  };
  for_each_strip<V>(shape,
                    [&](const auto& strip) { scan<Op>(strip, options.exclusive, items_of(in), write); },
                    {options.reverse});
}

template <class T>
[[gnu::noinline]] void running_extremes(const Shape& shape, const T* in, T* out, Extreme extreme,
                                        bool reverse) {
  using V = Vector<Wide<T>>;
  const Ranking<V> rank(extreme);
  for_each_strip<V>(
      shape,
      [&](const auto& strip) {
        scan<Maximum<V>>(
            strip, false, [=](const Place<V>& place) ROWBENCH_INLINED { return rank(place.load(in)); },
            [=](const Place<V>& place, V best) ROWBENCH_INLINED { place.store(out, rank(best)); });
      },
      {reverse});
}

template <class T>
[[gnu::noinline]] void running_products(const Shape& shape, const T* in, T* out, bool reverse) {
  using V = FactorsOf<T>;
  for_each_strip<V>(shape,
                    [&](const auto& strip) {
                      scan<Product<T>>(strip, false, items_of(in),
                                       [=](const Place<V>& place, V products)
                                           ROWBENCH_INLINED { place.store(out, products); });
                    },
                    {reverse, Product<T>::regroups});
}

template <class T>
[[gnu::noinline]] void logcumsumexp(const Shape& shape, const T* in, T* out, bool reverse) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape,
                    [&](const auto& strip) {
                      scan<LogSumExp<V>>(
                          strip, false,
                          [=](const Place<V>& place) ROWBENCH_INLINED {
                            return Pair<V>{place.load(in), splat<V>(1)};
                          },
                          [=](const Place<V>& place, const Pair<V>& total)
                              ROWBENCH_INLINED { place.store(out, total.first + log(total.second)); });
                    },
                    {reverse});
}

/// h = a h + b, and the running products of a.
template <class T>
[[gnu::noinline]] void affine_scan(const Shape& shape, const T* a, const T* b, T* products, T* h,
                                   bool reverse) {
  using V = FactorsOf<T>;
  const auto term = [=](const Place<V>& place) ROWBENCH_INLINED {
    return Pair<V>{place.load(a), place.load(b)};
  };
  const auto write = [=](const Place<V>& place, const Pair<V>& total) ROWBENCH_INLINED {
    place.store(products, total.first);
    place.store(h, total.second);
  };
  for_each_strip<V>(shape, [&](const auto& strip) { scan<Affine<T>>(strip, false, term, write); },
                    {reverse, Affine<T>::regroups});
}

/// h alone. `initial`, with a state for each row, may be null.
template <class T>
[[gnu::noinline]] void recurrence(const Shape& shape, const T* a, const T* b, const T* initial, T* h,
                                  bool reverse) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(
      shape,
      [&](const auto& strip) {
        const auto term = [=, &strip](const Place<V>& place) ROWBENCH_INLINED {
          const V factors = place.load(a), terms = place.load(b);
          if (place.position > 0 || initial == nullptr) return Pair<V>{factors, terms};
          return Pair<V>{factors, strip.positions() == 0
                                      ? multiply_add(factors, strip.of_row(initial, place.slot), terms)
                                      : terms};
        };
        scan<Steps<T>>(strip, false, term, [=](const Place<V>& place, const Pair<V>& total) ROWBENCH_INLINED {
          place.store(h, total.second);
        });
      },
      {reverse, Steps<T>::regroups});
}

template <class T>
struct RecurrenceGradients {
  T *of_a, *of_b, *of_initial;
};

/// A step passes a (g + what it was passed) back to the state before it, so this is an exclusive scan against
/// the recurrence's direction. `initial` and its gradient may be null, and no output may be an input.
template <class T>
[[gnu::noinline]] void recurrence_backward(const Shape& shape, const T* a, const T* h, const T* of_h,
                                           const T* initial, RecurrenceGradients<T> out, bool reverse) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape,
                    [&](const auto& strip) {
                      const auto term = [=](const Place<V>& place) ROWBENCH_INLINED {
                        const V factors = place.load(a);
                        return Pair<V>{factors, factors * place.load(of_h)};
                      };
                      const auto totals = scan<Steps<T>>(
                          strip, true, term,
                          [=](const Place<V>& place, const Pair<V>& passed) ROWBENCH_INLINED {
                            const Place<V> before = strip.at(place.position + 1, place.slot);
                            const V of_state = place.load(of_h) + passed.second;
                            V of_factor = of_state * before.load(h);
                            if (!before.is_full())
                              of_factor = before.has_item()    ? of_factor
                                          : initial != nullptr ? of_state * strip.of_row(initial, place.slot)
                                                               : V{};
                            place.store(out.of_a, of_factor);
                            place.store(out.of_b, of_state);
                          });
                      if (initial != nullptr)
                        put_results(strip, out.of_initial, [&](int slot) { return totals[slot].second + 0; });
                    },
                    {!reverse, false});
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
