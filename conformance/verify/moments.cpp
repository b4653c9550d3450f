#include "conformance/verify/drift.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/folds.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite::oracle {
namespace {

/// Of consecutive items, measured from the first of them, so that a large mean cancels nothing.
struct Moments {
  double count, first;
  Wide sum, squares;

  /// A NaN's distance from itself is NaN.
  ROWBENCH_ANYWHERE static Moments of(double item) { return {1, item, {0 * item}}; }

  ROWBENCH_ANYWHERE Moments then(const Moments& later) const {
    const Wide step = Wide::exact_sum(later.first, -first), moved = later.sum + step * Wide{later.count};
    return {count + later.count, first, sum + moved, squares + later.squares + step * (later.sum + moved)};
  }

  ROWBENCH_ANYWHERE double mean() const { return (Wide{first} * Wide{count} + sum).high / count; }
  ROWBENCH_ANYWHERE double variance() const {
    return (squares * Wide{count} + sum * sum * Wide{-1}).high / count / count;
  }
};

struct MomentsOfRow {
  using State = Moments;
  View in, means, variances;

  ROWBENCH_ANYWHERE State item(const Place& place) const { return Moments::of(in.real(place.item)); }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return earlier.then(later);
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    if (!place.ends_row()) return;
    means.set_real(place.row, state.mean());
    variances.set_real(place.row, state.variance());
  }
};

struct BoundsOfMoments {
  struct State {
    Moments moments;
    SumSpread spread;
  };
  View in, of_means, of_variances;
  double roundoff;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {Moments::of(in.real(place.item)), SumSpread::of(in.real(place.item))};
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return {earlier.moments.then(later.moments), earlier.spread.then(later.spread)};
  }
  /// Each deviation may be taken from a mean that is off by `of_mean`.
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    if (!place.ends_row()) return;
    SumSpread spread = state.spread;
    spread.terms = state.moments.count;  // A running mean is rounded at a zero too.
    const double variance = state.moments.variance(), underflow = spread.terms * underflow_of(in.type),
                 of_mean = 2 * spread.bound(in.type, true) / spread.terms + underflow;
    const double of_variance = 4 * roundoff * roundings(place.length()) * variance +
                               of_mean * (2 * std::sqrt(variance) + of_mean) + underflow;
    // Around a NaN the range of the prefixes depends on the grouping.
    of_means.set_real(place.row, std::isnan(spread.sum) ? 0 : of_mean);
    of_variances.set_real(place.row, std::isnan(spread.sum) ? 0 : of_variance);
  }
};

}  // namespace

void answer_moments(Oracle& oracle) {
  for (const int output : {0, 1})
    fill_empty_rows(oracle, {oracle.expected(output), Target::Keeps::totals}, {.as_real = NAN});
  fold_rows(oracle, MomentsOfRow{oracle.input(), oracle.expected(0), oracle.expected(1)});
}

void bound_moments(Oracle& oracle) {
  for (const int output : {0, 1}) fill_empty_rows(oracle, {oracle.bounds(output), Target::Keeps::totals});
  fold_rows(oracle, BoundsOfMoments{oracle.input(), oracle.bounds(0), oracle.bounds(1), oracle.roundoff()});
  allow_drift_of_moments(oracle);
}

}  // namespace rowbench::suite::oracle
