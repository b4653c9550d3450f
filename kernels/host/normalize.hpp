// Each item of a row, transformed with the row's totals. An output may be an input.
#pragma once

#include <host/reductions.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

template <class T>
[[gnu::noinline]] void softmax(const Shape& shape, const T* in, T* out, bool logarithms) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&]<class Strip>(const Strip& strip) {
    const auto largest = reduce<Maximum<V>>(strip, items_of(in));
    // The exponentials wait in an output that holds them exactly, or else on the stack if they fit.
    constexpr bool is_exact = std::floating_point<T>;
    std::array<V, is_exact ? 1 : (64 << 10) / sizeof(V)> staged;
    const auto staged_at = [&staged, slots = strip.slots](const Place<V>& place) ROWBENCH_INLINED {
      return &staged[static_cast<std::size_t>(place.position) / Strip::step * slots + place.slot];
    };
    const bool keeps =
        !logarithms && (is_exact || strip.length * strip.slots <= std::ssize(staged) * Strip::step);
    auto scales = reduce<Sum<V>>(strip, [=, &largest](const Place<V>& place) ROWBENCH_INLINED {
      const V power = exp(place.load(in) - largest[place.slot]);
      if (keeps && is_exact) place.store(out, power);
      if (keeps && !is_exact) *staged_at(place) = power;
      return power;
    });
    for (int slot = 0; slot < strip.slots; ++slot)
      scales[slot] = logarithms ? log(scales[slot]) : 1 / scales[slot];
    for_each_place(strip, [=, &largest, &scales](const Place<V>& place) ROWBENCH_INLINED {
      if (keeps)
        return place.store(out, (is_exact ? place.load(out) : *staged_at(place)) * scales[place.slot]);
      const V gap = place.load(in) - largest[place.slot];
      place.store(out, logarithms ? gap - scales[place.slot] : exp(gap) * scales[place.slot]);
    });
  });
}

/// From the result y and its gradient g: y (g - Σ y g), or for `logarithms` g - exp(y) Σ g.
template <class T>
[[gnu::noinline]] void softmax_backward(const Shape& shape, const T* y, const T* of_y, T* out,
                                        bool logarithms) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto totals = reduce<Sum<V>>(strip, [=](const Place<V>& place) ROWBENCH_INLINED {
      return logarithms ? place.load(of_y) : place.load(y) * place.load(of_y);
    });
    for_each_place(strip, [=, &totals](const Place<V>& place) ROWBENCH_INLINED {
      const V result = place.load(y), gradient = place.load(of_y), total = totals[place.slot];
      place.store(out, logarithms ? gradient - exp(result) * total : result * (gradient - total));
    });
  });
}

/// 1 / sqrt(mean(x²) + epsilon) as two factors, whose product may be out of range. Squares span twice the
/// type's exponents, so a row whose sum leaves the range is summed again at another scale.
template <class Strip, class T, class V = typename Strip::Lanes>
ROWBENCH_INLINE auto rms_factors(const Strip& strip, const T* in, ElementOf<V> epsilon) {
  using W = ElementOf<V>;
  constexpr W step =
      sizeof(W) == 4 ? 0x1p44 : 0x1p282;  // Its square makes the least subnormal's square normal.
  Slots<Strip, Pair<V>> factors;
  for (int slot = 0; slot < strip.slots; ++slot) factors[slot].first = splat<V>(1);
  for (bool is_retry = false;; is_retry = true) {
    const auto squares = reduce<Sum<V>>(strip, [in, &factors](const Place<V>& place) ROWBENCH_INLINED {
      const V factor = factors[place.slot].first, scaled = place.load(in) * (factor * factor);
      return scaled * scaled;
    });
    bool is_out_of_range = false;
    for (int slot = 0; slot < strip.slots; ++slot) {
      auto& [factor, root] = factors[slot];
      const V scale = factor * factor, mean = squares[slot] / length_of(strip) + epsilon * scale * scale;
      root = factor / sqrt(mean);
      if (is_retry) continue;
      factor = mean < 1 / (step * step)               ? splat<V>(step)
               : mean > std::numeric_limits<W>::max() ? splat<V>(1 / step)
                                                      : factor;
      is_out_of_range |= any(factor != 1);
    }
    if (!is_out_of_range) return factors;
  }
}

template <class T>
[[gnu::noinline]] void rms_norm(const Shape& shape, const T* in, T* out, double epsilon) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto factors = rms_factors(strip, in, static_cast<Wide<T>>(epsilon));
    for_each_place(strip, [=, &factors](const Place<V>& place) ROWBENCH_INLINED {
      place.store(out, place.load(in) * factors[place.slot].first * factors[place.slot].second);
    });
  });
}

/// From x and the gradient of y = r x: r (g - y mean(g y)).
template <class T>
[[gnu::noinline]] void rms_norm_backward(const Shape& shape, const T* x, const T* of_y, T* out,
                                         double epsilon) {
  using V = Vector<Wide<T>>;
  for_each_strip<V>(shape, [&](const auto& strip) {
    const auto factors = rms_factors(strip, x, static_cast<Wide<T>>(epsilon));
    const auto scaled = [&factors](V items, int slot)
                            ROWBENCH_INLINED { return items * factors[slot].first * factors[slot].second; };
    auto means = reduce<Sum<V>>(strip, [=](const Place<V>& place) ROWBENCH_INLINED {
      return scaled(place.load(x), place.slot) * place.load(of_y);
    });
    for (int slot = 0; slot < strip.slots; ++slot) means[slot] /= length_of(strip);
    for_each_place(strip, [=, &means](const Place<V>& place) ROWBENCH_INLINED {
      place.store(
          out, scaled(place.load(of_y) - scaled(place.load(x), place.slot) * means[place.slot], place.slot));
    });
  });
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
