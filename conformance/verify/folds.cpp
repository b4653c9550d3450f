#include "conformance/verify/folds.hpp"

#include <cstring>

#include "conformance/verify/drift.hpp"
#include "conformance/verify/error_bound.hpp"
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
  using State = SumSpread;
  Terms terms;
  Target bounds;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return State::of(terms.x.real(place.item) * (terms.y.exists() ? terms.y.real(place.item) : 1));
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return earlier.then(later);
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    const bool in_any_order = bounds.keeps == Target::Keeps::totals;
    if (!in_any_order || place.ends_row()) bounds.put(place, Wide{state.bound(terms.x.type, in_any_order)});
  }
};

template <class Number>
struct Product {
  using State = Number;
  View factors, products;

  ROWBENCH_ANYWHERE State item(const Place& place) const { return Number::load(factors, place.item); }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) { return earlier * later; }
  ROWBENCH_ANYWHERE void write(const Place& place, State product) const {
    product.store(products, place.item);
  }
};

struct BoundOfProduct {
  using State = double;
  View factors, bounds;
  double roundoff;

  ROWBENCH_ANYWHERE State item(const Place& place) const { return std::fabs(factors.real(place.item)); }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) { return earlier * later; }
  ROWBENCH_ANYWHERE void write(const Place& place, State product) const {
    bounds.set_real(place.item,
                    roundoff * roundings(place.column() + 1) * product + underflow_of(factors.type));
  }
};

struct LogSumExp {
  using State = SumOfExponentials;
  View in;
  Target target;

  ROWBENCH_ANYWHERE State item(const Place& place) const { return State::of(in.real(place.item)); }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return earlier.then(later);
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    if (target.keeps != Target::Keeps::totals || place.ends_row())
      target.put(place, Wide{state.largest + std::log(state.sum.high)});
  }
};

struct BoundOfLogSumExp {
  struct State {
    double largest;
    std::int64_t terms;  ///< Minus infinity adds a zero, and is not counted.
  };
  View in;
  Target bounds;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {in.real(place.item), in.real(place.item) == -HUGE_VAL ? 0 : 1};
  }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) {
    return {std::fmax(earlier.largest, later.largest), earlier.terms + later.terms};
  }
  /// A scan may carry the logarithm itself, and so round each step at the size of the result.
  ROWBENCH_ANYWHERE void write(const Place& place, State state) const {
    const bool is_scan = bounds.keeps != Target::Keeps::totals;
    if (!is_scan && !place.ends_row()) return;
    const double roundoff = unit_roundoff_of(in.type),
                 size = is_scan && std::isfinite(state.largest)
                            ? std::fabs(state.largest) + std::log(static_cast<double>(state.terms))
                            : 0;
    bounds.put(place,
               Wide{roundoff * logsumexp_roundings(state.terms) + roundoff * roundings(state.terms) * size});
  }
};

struct Extreme {
  struct State {
    std::uint64_t rank;
    std::uint64_t result;  ///< The item's bits, or its column.
  };
  View values;
  Target target;
  bool seeks_least, as_columns;

  /// Rises with the value; the two zeros tie.
  ROWBENCH_ANYWHERE std::uint64_t rank_of(std::int64_t item) const {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    if (!values.holds_floats()) return values.integer(item) ^ (values.type == Type::u64 ? 0 : sign);
    const double value = values.real(item), magnitude = std::fabs(value);
    std::uint64_t bits = 0;
    memcpy(&bits, &magnitude, sizeof bits);
    return value < 0 ? sign - bits : sign + bits;
  }

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    const bool is_nan = values.holds_floats() && std::isnan(values.real(place.item));
    const std::uint64_t rank = seeks_least ? ~rank_of(place.item) : rank_of(place.item);
    return {is_nan ? ~std::uint64_t{0} : rank,
            as_columns ? static_cast<std::uint64_t>(place.column()) : values.integer(place.item)};
  }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) {
    return later.rank > earlier.rank ? later : earlier;
  }
  ROWBENCH_ANYWHERE void write(const Place& place, State best) const {
    target.put(place, Wrapping{best.result});
  }
};

/// What an empty row gives for its extreme.
Constant beaten_by_all(Type type, Trend trend) {
  const bool low = trend == Trend::rising;
  return {low ? lowest_integer(type) : ~lowest_integer(type), low ? -HUGE_VAL : HUGE_VAL};
}

/// An exclusive scan is the fold's business, which unlike the target can reach into the chunk before.
std::pair<Target, Prefix> target_of(View view, Target::Keeps keeps) {
  if (keeps == Target::Keeps::exclusive) return {{view}, Prefix::exclusive};
  return {{view, keeps}, Prefix::inclusive};
}

void sum_chunk(Device& device, const DeviceRows& rows, Terms terms, Target sums, Array* carry) {
  const std::pair<Target, Prefix> where = target_of(sums.view, sums.keeps);
  with_numbers_of(terms.x.type, [&]<class Number>(Tag<Number>) {
    fold_rows(device, rows, Sum<Number>{terms, where.first}, where.second, carry);
  });
}

}  // namespace

void fill_empty_rows(Oracle& oracle, Target target, Constant value) {
  const DeviceRows& rows = oracle.rows();
  if (target.keeps != Target::Keeps::totals || (rows.offsets == nullptr && rows.columns > 0)) return;
  write_constant(oracle.device(), target.view, value);
}

void sum_rows(Device& device, const DeviceRows& rows, Terms terms, Target sums) {
  sum_chunk(device, rows, terms, sums, nullptr);
}

void answer_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output) {
  const Target sums{oracle.expected(output), keeps};
  fill_empty_rows(oracle, sums);
  sum_chunk(oracle.device(), oracle.rows(), terms, sums, &oracle.next_carry());
}

void bound_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output) {
  const auto [bounds, prefix] = target_of(oracle.bounds(output), keeps);
  fill_empty_rows(oracle, bounds);
  fold_rows(oracle, BoundOfSum{terms, bounds}, prefix);
  allow_drift_of_sums(oracle, terms, {bounds.view, keeps});
}

void answer_products(Oracle& oracle) {
  with_numbers_of(oracle.recipe().type, [&]<class Number>(Tag<Number>) {
    fold_rows(oracle, Product<Number>{oracle.input(), oracle.expected()});
  });
}

void bound_products(Oracle& oracle) {
  fold_rows(oracle, BoundOfProduct{oracle.input(), oracle.bounds(), oracle.roundoff()});
  allow_drift_of_products(oracle);
}

void answer_logsumexps(Oracle& oracle, Target::Keeps keeps) {
  const Target target{oracle.expected(), keeps};
  fill_empty_rows(oracle, target, {.as_real = -HUGE_VAL});
  fold_rows(oracle, LogSumExp{oracle.input(), target});
}

void bound_logsumexps(Oracle& oracle, Target::Keeps keeps) {
  const Target bounds{oracle.bounds(), keeps};
  fill_empty_rows(oracle, bounds);
  fold_rows(oracle, BoundOfLogSumExp{oracle.input(), bounds});
  allow_drift_of_logsumexps(oracle, bounds);
}

void find_extremes(Oracle& oracle, Trend trend, Target target, bool as_columns) {
  constexpr Constant no_column{.as_integer = ~std::uint64_t{0}};
  fill_empty_rows(oracle, target, as_columns ? no_column : beaten_by_all(oracle.recipe().type, trend));
  fold_rows(oracle, Extreme{oracle.input(), target, trend == Trend::falling, as_columns});
}

}  // namespace rowbench::suite::oracle
