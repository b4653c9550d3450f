// The recipes for inputs. Each writes an oracle's chunk, on either processor, with values of its pattern.
#pragma once

#include "conformance/verify/composed.hpp"
#include "conformance/verify/formulas.hpp"
#include "conformance/verify/grid.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::oracle {

template <class Formula>
struct WriteElement {
  View to;
  Formula formula;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    if (to.holds_floats()) {
      to.set_real(i, formula.real(i));
    } else {
      to.set_integer(i, formula.integer(i));
    }
  }
};

/// Writes all that a view has.
template <class Formula>
void write_formula(Device& device, View to, Formula formula) {
  if (device.is_gpu() || to.type != Type::f32)
    return for_each_index(device, to.first, to.last, WriteElement<Formula>{to, formula});
  // The large suites are in this type, and the CPU is quicker in a loop that knows it.
  on_all_cores(to.last - to.first, 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    const auto [view, own] = WriteElement<Formula>{to, formula};
    for (std::int64_t i = view.first + begin; i < view.first + end; ++i)
      view.template at<float>(i) = static_cast<float>(own.real(i));
  });
}
void write_constant(Device& device, View to, Constant value = {});

template <std::size_t Count, class... More>
constexpr auto and_also(const std::array<Pattern, Count>& patterns, More... more) {
  return std::apply([=](auto... first) { return std::array{first..., more...}; }, patterns);
}

/// What each recipe knows beyond whole and random values, for a descriptor's `patterns`.
inline constexpr std::array term_patterns{Pattern::zeros, Pattern::ends, Pattern::scaled, Pattern::mixed,
                                          Pattern::subnormal};
inline constexpr std::array extreme_patterns{Pattern::ends,   Pattern::masked, Pattern::far,
                                             Pattern::scaled, Pattern::zeros,  Pattern::subnormal};
inline constexpr std::array multiplicand_patterns{Pattern::special, Pattern::scaled, Pattern::zeros,
                                                  Pattern::subnormal, Pattern::composed};
/// These need bounds that allow for underflow and for drift, as the oracle's do.
inline constexpr auto all_term_patterns = and_also(term_patterns, Pattern::composed, Pattern::lone);
inline constexpr auto all_extreme_patterns = and_also(extreme_patterns, Pattern::composed);
inline constexpr auto recurrence_patterns =
    and_also(term_patterns, Pattern::special, Pattern::factors, Pattern::composed);

/// How the terms of a sum are made of the inputs.
struct Summands {
  int factors = 1;  ///< Each is a product of so many values.
  /// Their signs are random, so that whole numbers need no thinning for sums to be exact.
  bool cancel = true;
  /// 1 and -1 for the two factors of a term. In some scaled rows one is then huge, and the other tiny.
  int tilt = 0;
  Specials specials = Specials::nans_and_infinities;
  bool has_profile = true;  ///< As in ComposedAt.
};

/// One array of values whose terms are summed.
void draw_terms(Oracle& oracle, View to, const DeviceRows& rows, Random random, Summands terms = {});
/// The first `arrays` inputs, for sums along the rows.
void draw_summands(Oracle& oracle, int arrays, Summands terms);
/// One input, for a running or final extreme. Random values lie within `scale` of zero.
void draw_extremes(Oracle& oracle, Trend trend, double scale = 1);

/// The factors of a recurrence, whose terms `draw_terms` gives.
void draw_factors(Oracle& oracle, View to);

/// One input, whose running product stays far from overflow and underflow in a row of any length.
void draw_multiplicands(Oracle& oracle);

/// Plants NaNs and infinities among floats: single ones, pairs, and whole rows of one infinity.
void plant_special_values(Device& device, View values, const DeviceRows& rows, Random random,
                          Specials which = Specials::nans_and_infinities);

}  // namespace rowbench::suite::oracle
