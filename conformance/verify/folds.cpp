#include "conformance/verify/folds.hpp"

#include <cstring>

#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/fold.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite::oracle {
namespace {

template <class Number>
struct Sum {
  using State = Number;
  Terms terms;
  Target sums;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    const Number x = Number::load(terms.x, place.item);
    return terms.y.exists() ? x * Number::load(terms.y, place.item) : x;
  }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) { return earlier + later; }
  ROWBENCH_ANYWHERE void write(const Place& place, State sum) const { sums.put(place, sum); }
};

struct BoundOfSum {
  struct State {
    double sum, lowest, highest,
        squares;  ///< The extremes are those of the prefixes, the empty one included.
  };
  Terms terms;
  Target bounds;
  double roundoff;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    const double term = terms.x.real(place.item) * (terms.y.exists() ? terms.y.real(place.item) : 1);
    return {term, std::fmin(term, 0.0), std::fmax(term, 0.0), term * term};
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return {earlier.sum + later.sum, std::fmin(earlier.lowest, earlier.sum + later.lowest),
            std::fmax(earlier.highest, earlier.sum + later.highest), earlier.squares + later.squares};
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    const bool in_any_order = bounds.keeps == Target::Keeps::totals;
    if (in_any_order && !place.ends_row()) return;
    const double largest = state.highest - state.lowest + (in_any_order ? 2 * std::sqrt(state.squares) : 0);
    bounds.put(place, Wide{roundoff * roundings(place.column() + 1) * largest});
  }
};

struct Extreme {
  struct State {
    std::uint64_t rank;
    std::int64_t item;
  };
  View values;
  Target target;
  bool seeks_least, as_columns;

  /// Rises with the value. The inputs hold no NaN.
  ROWBENCH_ANYWHERE std::uint64_t rank_of(std::int64_t item) const {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    if (!values.holds_floats()) return values.integer(item) ^ (values.type == Type::u64 ? 0 : sign);
    const double value = values.real(item), magnitude = std::fabs(value);
    std::uint64_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    return value < 0 ? sign - bits : sign + bits;
  }

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {seeks_least ? ~rank_of(place.item) : rank_of(place.item), place.item};
  }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) {
    return later.rank > earlier.rank ? later : earlier;
  }
  ROWBENCH_ANYWHERE void write(const Place& place, State best) const {
    if (as_columns) {
      target.put(place, Wrapping{static_cast<std::uint64_t>(best.item - place.begin)});
    } else if (values.holds_floats()) {
      target.put(place, Wide::load(values, best.item));
    } else {
      target.put(place, Wrapping::load(values, best.item));
    }
  }
};

/// What an empty row gives for its extreme.
Constant beaten_by_all(Type type, Trend trend) {
  const bool low = trend == Trend::rising;
  Constant constant{.as_real = low ? -HUGE_VAL : HUGE_VAL};
  if (is_float(type)) return constant;
  const bool is_signed = type == Type::i16 || type == Type::i32 || type == Type::i64;
  const std::uint64_t lowest = is_signed ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0;
  constant.as_integer = low ? lowest : ~lowest;
  return constant;
}

void fill_empty_rows(Oracle& oracle, Target target, Constant value = {}) {
  const DeviceRows& rows = oracle.rows();
  if (target.keeps != Target::Keeps::totals || (rows.offsets == nullptr && rows.columns > 0)) return;
  write_formula(oracle.device(), target.view, rows.count, value);
}

}  // namespace

void sum_rows(Device& device, const DeviceRows& rows, Terms terms, Target sums) {
  if (terms.x.holds_floats()) {
    fold_rows(device, rows, Sum<Wide>{terms, sums});
  } else {
    fold_rows(device, rows, Sum<Wrapping>{terms, sums});
  }
}

void expect_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output) {
  const Target sums{oracle.expected(output), keeps};
  fill_empty_rows(oracle, sums);
  sum_rows(oracle.device(), oracle.rows(), terms, sums);

  // An exclusive scan has the bounds of an inclusive one.
  const Target bounds{oracle.bounds(output),
                      keeps == Target::Keeps::totals ? keeps : Target::Keeps::inclusive};
  if (!bounds.view.exists()) return;
  fill_empty_rows(oracle, bounds);
  fold_rows(oracle.device(), oracle.rows(), BoundOfSum{terms, bounds, unit_roundoff_of(terms.x.type)});
}

void find_extremes(Oracle& oracle, Trend trend, Target target, bool as_columns) {
  constexpr Constant no_column{.as_integer = ~std::uint64_t{0}};
  fill_empty_rows(oracle, target, as_columns ? no_column : beaten_by_all(target.view.type, trend));
  fold_rows(oracle.device(), oracle.rows(),
            Extreme{oracle.input(), target, trend == Trend::falling, as_columns});
}

void expect_ranges(Oracle& oracle, Target::Keeps keeps) {
  const DeviceRows rows = oracle.rows();
  const View input = oracle.input();
  const Target target{oracle.expected(), keeps};
  fill_empty_rows(oracle, target);
  for_each_index(oracle.device(), rows.items, [=] ROWBENCH_ANYWHERE(std::int64_t i) {
    const Place place = rows.place_of(i);
    input.set_integer(i, range_of_items(i, i));
    target.put(place, Wrapping{range_of_items(place.begin, i)});
  });
}

}  // namespace rowbench::suite::oracle
