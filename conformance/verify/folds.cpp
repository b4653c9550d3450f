#include "conformance/verify/folds.hpp"

#include <cstring>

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
  double roundoff;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return State::of(terms.x.real(place.item) * (terms.y.exists() ? terms.y.real(place.item) : 1));
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return earlier.then(later);
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    const bool in_any_order = bounds.keeps == Target::Keeps::totals;
    if (!in_any_order || place.ends_row()) bounds.put(place, Wide{roundoff * state.bound(in_any_order)});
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
  fold_rows(oracle, BoundOfSum{terms, bounds, oracle.roundoff()}, prefix);
}

void find_extremes(Oracle& oracle, Trend trend, Target target, bool as_columns) {
  constexpr Constant no_column{.as_integer = ~std::uint64_t{0}};
  fill_empty_rows(oracle, target, as_columns ? no_column : beaten_by_all(oracle.recipe().type, trend));
  fold_rows(oracle, Extreme{oracle.input(), target, trend == Trend::falling, as_columns});
}

}  // namespace rowbench::suite::oracle
