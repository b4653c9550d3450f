#include "conformance/verify/inputs.hpp"

#include <cfloat>

#include "conformance/verify/compare.hpp"

namespace rowbench::suite::oracle {
namespace {

struct PlantSpecial {
  static constexpr int kinds = 8;

  View values;
  Random random;
  std::int64_t phase;
  Specials which;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    const double inf = which == Specials::nans ? double{NAN} : HUGE_VAL;
    const double values_of_kind[kinds][2]{{NAN, 1},  {inf, inf},  {-inf, -inf}, {inf, 1},
                                          {-inf, 1}, {inf, -inf}, {NAN, NAN},   {inf, inf}};
    const std::int64_t kind = (place.row + phase) % (kinds + 1);  // One row in each period stays finite.
    if (kind == kinds) return;
    const bool fills_row = kind == 1 || kind == 2;
    if (fills_row || place.column() == random.index(2 * place.row + 1, place.length())) {
      values.set_real(place.item, values_of_kind[kind][0]);
    } else if (place.column() == random.index(2 * place.row, place.length())) {
      values.set_real(place.item, values_of_kind[kind][1]);
    }
  }
};

/// What the patterns that depend on an item's place have in common. Each has three forms, which rows take in
/// turn.
struct ByPlace {
  View to;
  Pattern pattern;
  Random random;
  std::int64_t phase;
  double scales[3];  ///< The powers of two that the forms multiply by.

  ROWBENCH_ANYWHERE int form(const Place& place) const { return static_cast<int>((place.row + phase) % 3); }
  /// One item in `period`, which is a power of two.
  ROWBENCH_ANYWHERE bool is_chosen(const Place& place, int period) const {
    return (random.bits(place.item) >> 1 & (period - 1)) == 0;
  }
  /// Between 0.5 and 1 in magnitude, so that nothing becomes subnormal by chance.
  ROWBENCH_ANYWHERE double sizeable(const Place& place) const {
    return sign(place) * (0.5 + random.unit(place.item) / 2);
  }
  ROWBENCH_ANYWHERE double sign(const Place& place) const {
    return (random.bits(place.item) & 1) == 0 ? 1 : -1;
  }

  /// For values that every type has.
  ROWBENCH_ANYWHERE void set(const Place& place, double whole) const {
    to.holds_floats() ? to.set_real(place.item, whole)
                      : to.set_integer(place.item, static_cast<std::int64_t>(whole));
  }
};

struct TermAt : ByPlace {
  WholeValues whole;
  int tilt;          ///< A further exponent for the third form of `scaled`. Its sign alternates.
  Random of_places;  ///< The same for each factor of a term.

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    if (pattern == Pattern::scaled) return set(place, scales[form(place)] * tilted(place));
    if (pattern == Pattern::mixed) return set(place, scales[is_large(place) ? 1 : 0] * sizeable(place));
    if (pattern == Pattern::far) return set(place, (form(place) == 0 ? -1 : 1) * scales[0] + sizeable(place));
    if (pattern == Pattern::subnormal) return set(place, scales[0] * whole.real(place.item));
    if (pattern == Pattern::lone) return set(place, is_lone(place) ? sizeable(place) : 0);
    if (pattern == Pattern::ends) return set(place, place.ends_row() ? 3 : place.starts_row() ? 2 : 0);
    set(place, form(place) == 0 || is_chosen(place, 2) ? sign(place) * 0.0 : whole.real(place.item));
  }

  ROWBENCH_ANYWHERE double tilted(const Place& place) const {
    return form(place) == 2 ? std::ldexp(sizeable(place), place.row % 2 == 0 ? tilt : -tilt)
                            : sizeable(place);
  }

  ROWBENCH_ANYWHERE bool is_lone(const Place& place) const {
    for (int turn = 0; turn < 3; ++turn) {
      if (place.column() == of_places.index(3 * place.row + turn, place.length())) return true;
    }
    return false;
  }

  /// The large values lie after a cut in the row's middle half, or before it.
  ROWBENCH_ANYWHERE bool is_large(const Place& place) const {
    const std::int64_t cut = place.length() / 2 + (place.row % 4) * place.length() / 16;
    return place.column() == cut || (is_chosen(place, 16) && (place.column() > cut) == (form(place) != 0));
  }
};

/// Written for a maximum; for a minimum, mirrored.
struct ExtremeAt : ByPlace {
  bool mirrors;
  double largest;        ///< The type's.
  std::uint64_t lowest;  ///< Of an integer type.
  TrendingValues whole;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    if (to.holds_floats()) return to.set_real(place.item, mirrors ? -real(place) : real(place));
    // The lowest integers, among which a whole row may equal the identity.
    const std::uint64_t height = pattern == Pattern::ends ? end_height(place)
                                 : form(place) == 0       ? 0
                                                          : random.bits(place.item) % 4;
    to.set_integer(place.item, mirrors ? ~(lowest + height) : lowest + height);
  }

  ROWBENCH_ANYWHERE double real(const Place& place) const {
    if (pattern == Pattern::ends) return end_height(place);
    if (pattern == Pattern::scaled) return scales[form(place)] * sizeable(place);
    if (pattern == Pattern::subnormal) return scales[0] * whole.real(place.item);
    if (pattern == Pattern::zeros)
      return is_chosen(place, 2) ? sign(place) * 0.0 : -std::fabs(sizeable(place));
    if (pattern == Pattern::masked && is_masked(place)) return form(place) == 2 ? -largest : -HUGE_VAL;
    if (pattern == Pattern::masked) return 8 * sizeable(place);
    return form(place) == 2 ? -largest * std::fabs(sizeable(place))
                            : (form(place) == 0 ? -900 : -20000) + sizeable(place);
  }

  /// All but the last few; or the first half, the last eighth, and most of the rest.
  ROWBENCH_ANYWHERE bool is_masked(const Place& place) const {
    const std::int64_t left = place.length() - place.column();
    if (form(place) != 1) return left > 1 + place.row / 3 % 3;
    return place.column() < place.length() / 2 || left <= place.length() / 8 || !is_chosen(place, 8);
  }

  /// One end wins and the other comes second, both far above the rest.
  ROWBENCH_ANYWHERE static int end_height(const Place& place) {
    if (!place.starts_row() && !place.ends_row()) return 0;
    return place.ends_row() == (place.row % 2 == 0) ? 41 : 40;
  }
};

struct FactorAt : ByPlace {
  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    const bool is_odd_one = form(place) != 2 && is_chosen(place, 8);
    if (!to.holds_floats()) return to.set_integer(place.item, is_odd_one ? 0 : random.bits(place.item));
    to.set_real(place.item, is_odd_one ? form(place) * scales[0] * sizeable(place)
                                       : swing(place) * (1 - 0x1p-10 * random.unit(place.item)));
  }

  /// A large factor, which the next one undoes. Not among tiny ones, whose underflow it would magnify.
  ROWBENCH_ANYWHERE double swing(const Place& place) const {
    const std::int64_t step = form(place) == 0 ? place.column() % 8 : 0;
    const double large = to.type == Type::f16 ? 0x1p6 : 0x1p20;
    return step == 1 ? large : step == 2 ? 1 / large : 1;
  }
};

/// Integers are odd. Each float takes the row's product from one random level to the next.
struct MultiplicandAt : ByPlace {
  int period;  ///< In random values, one level in so many is no power of two.
  Exponents exponents;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    if (pattern == Pattern::zeros && form(place) != 0 &&
        place.column() == random.index(~place.row, place.length()))
      return set(place, sign(place) * 0.0);
    if (!to.holds_floats()) return to.set_integer(place.item, random.bits(place.item) | 1);
    const double next = level({place.item});
    to.set_real(place.item, place.starts_row() ? next * scale(place) : next / level({place.item - 1}));
  }

  /// Of a row's first item, and so of all its products. The lowest level is an eighth.
  ROWBENCH_ANYWHERE double scale(const Place& place) const {
    if (pattern == Pattern::composed) return std::ldexp(1.0, exponents.draw(random.bits(~place.row)));
    return pattern == Pattern::scaled      ? scales[form(place)]
           : pattern == Pattern::subnormal ? 8 * scales[0]
                                           : 1;
  }

  ROWBENCH_ANYWHERE double level(const Place& place) const {
    const bool rounds = pattern == Pattern::random && is_chosen(place, period);
    return std::ldexp(rounds ? sizeable(place) : sign(place),
                      static_cast<int>(random.bits(place.item) >> 24 & 7) - 3);
  }
};

int bits_of_longest_row(const Oracle& oracle) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(oracle.layout().longest())));
}

/// Each value is a factor of a term with so many, and the exponents are those of the terms. f16 is only
/// scaled down, since its sums would overflow.
ByPlace by_place(const Oracle& oracle, View to, Random random, int factors = 1) {
  const Recipe& recipe = oracle.recipe();
  const bool is_f64 = to.type == Type::f64, is_f16 = to.type == Type::f16;
  const int room_for_sums = 124 - bits_of_longest_row(oracle);
  std::array<int, 3> exponents{is_f64 ? 400 : std::min(100, room_for_sums), is_f64 ? -400 : -100, 20};
  if (is_f16) exponents = {0, -10, -4};
  if (recipe.pattern == Pattern::mixed) exponents = {is_f16 ? -12 : 0, is_f16 ? 0 : is_f64 ? 80 : 40};
  if (recipe.pattern == Pattern::subnormal) exponents = {std::ilogb(spacing_of(to.type).subnormal)};
  if (recipe.pattern == Pattern::far) exponents = {is_f64 ? 64 : to.type == Type::f32 ? 28 : 10};
  if (recipe.pattern == Pattern::factors) exponents = {is_f64 ? -600 : -60};
  const auto scale = [&](int form) { return std::ldexp(1.0, exponents[form] / factors); };
  return {
      to, recipe.pattern, random, recipe.random.fork("phase").below(0, 3), {scale(0), scale(1), scale(2)}};
}

}  // namespace

void write_constant(Device& device, View to, Constant value) { write_formula(device, to, value); }

void plant_special_values(Device& device, View values, const DeviceRows& rows, Random random,
                          Specials which) {
  if (!values.holds_floats()) return;
  for_each_place(device, rows,
                 PlantSpecial{values, random, random.fork("phase").below(0, PlantSpecial::kinds), which});
}

void draw_terms(Oracle& oracle, View to, const DeviceRows& rows, Random random, Summands terms) {
  Device& device = oracle.device();
  const Pattern pattern = oracle.recipe().pattern;
  const WholeValues whole(to.type, random, terms.cancel ? 1 : oracle.layout().longest(), terms.factors);
  if (pattern == Pattern::random || pattern == Pattern::factors)
    return write_formula(device, to, RandomValues{random});
  if (pattern == Pattern::composed) {
    // No sum of terms may overflow, nor a variance that is multiplied by two counts.
    const Exponents range = Exponents::of(to.type);
    const int highest = range.highest / terms.factors - 1 - bits_of_longest_row(oracle);
    const Exponents scales{std::min(range.lowest / terms.factors, highest), highest};
    return for_each_place(
        device, rows, ComposedAt{to, random.fork("rows"), random, scales, terms.specials, terms.has_profile});
  }
  // Factors among special values are drawn as for `zeros`, so that a zero meets an infinity.
  if (pattern > Pattern::special || (pattern == Pattern::special && terms.factors > 1)) {
    for_each_place(
        device, rows,
        TermAt{by_place(oracle, to, random.fork("place"), terms.factors), whole,
               terms.tilt * (to.type == Type::f16 ? 8 : 90), oracle.recipe().random.fork("places")});
  } else {
    write_formula(device, to, whole);
  }
  if (pattern == Pattern::special)
    plant_special_values(device, to, rows, random.fork("special"), terms.specials);
}

void draw_summands(Oracle& oracle, int arrays, Summands terms) {
  for (int i = 0; i < arrays; ++i)
    draw_terms(oracle, oracle.input(i), oracle.rows(), oracle.recipe().random.fork(i), terms);
}

void draw_extremes(Oracle& oracle, Trend trend, double scale) {
  Device& device = oracle.device();
  const auto& [type, pattern, random, modifier, structure] = oracle.recipe();
  const View to = oracle.input();
  if (pattern == Pattern::random) return write_formula(device, to, RandomValues{random, scale});
  if (pattern == Pattern::composed)
    return for_each_place(
        device, oracle.rows(),
        ComposedAt{to, random.fork("rows"), random, Exponents::of(type), Specials::nans_and_infinities});
  if (pattern > Pattern::special) {
    const double largest = type == Type::f64   ? DBL_MAX
                           : type == Type::f32 ? FLT_MAX
                           : type == Type::f16 ? 65504
                                               : 0x1.fep127;
    return for_each_place(
        device, oracle.rows(),
        ExtremeAt{by_place(oracle, to, random), trend == Trend::falling, largest, lowest_integer(type),
                  TrendingValues(oracle.rows().items, random, Trend::rising)});
  }
  write_formula(device, to, TrendingValues(oracle.rows().items, random, trend));
  if (pattern == Pattern::special) plant_special_values(device, to, oracle.rows(), random.fork("special"));
}

void draw_factors(Oracle& oracle, View to) {
  const Pattern pattern = oracle.recipe().pattern;
  const Random random = oracle.recipe().random.fork("factors");
  if (pattern == Pattern::factors)
    return for_each_place(oracle.device(), oracle.rows(), FactorAt{by_place(oracle, to, random)});
  write_formula(oracle.device(), to, Factors{random, info_of(pattern).is_exact});
}

void draw_multiplicands(Oracle& oracle) {
  // Each quotient that is rounded moves all later products, so a long row of 16-bit floats has few of them.
  const View to = oracle.input();
  const Exponents range = Exponents::of(to.type);
  const auto period =
      to.width() > 2 ? 1 : std::bit_ceil(static_cast<std::uint64_t>(oracle.layout().longest() >> 20));
  for_each_place(oracle.device(), oracle.rows(),
                 MultiplicandAt{by_place(oracle, to, oracle.recipe().random),
                                static_cast<int>(period),
                                {range.lowest + 4, range.highest - 6}});
  if (oracle.recipe().pattern == Pattern::special)
    plant_special_values(oracle.device(), to, oracle.rows(), oracle.recipe().random.fork("special"));
}

}  // namespace rowbench::suite::oracle
