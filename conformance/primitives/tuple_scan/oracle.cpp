#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/fold.hpp"
#include "conformance/verify/folds.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite {
namespace {

using namespace oracle;
using Keeps = Target::Keeps;

template <Keeps Kind>
void pair_sums(Oracle& oracle) {
  draw_summands(oracle, 2);
  for (const int field : {0, 1}) expect_sums(oracle, {oracle.input(field)}, Kind, field);
}

struct Pair {
  View first, second;
};

/// A state is the map h -> a h + b.
template <class Number>
struct Recurrence {
  struct State {
    Number a, b;
  };
  Pair in, out;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {Number::load(in.first, place.item), Number::load(in.second, place.item)};
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return {later.a * earlier.a, later.a * earlier.b + later.b};
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    state.a.store(out.first, place.item);
    state.b.store(out.second, place.item);
  }
};

struct BoundOfRecurrence {
  struct State {
    double steps, product, magnitude, weighted_by_age;
  };
  Pair in, bounds;
  double roundoff, underflow;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {1, std::fabs(in.first.real(place.item)), std::fabs(in.second.real(place.item)), 0};
  }
  /// Each earlier term grows older by all the later steps.
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return {
        earlier.steps + later.steps, earlier.product * later.product,
        later.product * earlier.magnitude + later.magnitude,
        later.product * (earlier.weighted_by_age + later.steps * earlier.magnitude) + later.weighted_by_age};
  }
  ROWBENCH_ANYWHERE void write(const Place& place, const State& state) const {
    bounds.first.set_real(place.item, roundoff * state.steps * state.product + underflow);
    bounds.second.set_real(
        place.item, roundoff * (state.weighted_by_age + roundings(place.column() + 1) * state.magnitude));
  }
};

void recurrence(Oracle& oracle) {
  Device& device = oracle.device();
  const Recipe& recipe = oracle.recipe();
  const DeviceRows& rows = oracle.rows();
  const Pair in{oracle.input(0), oracle.input(1)}, out{oracle.expected(0), oracle.expected(1)};
  write_formula(device, in.first, rows.items,
                Factors{recipe.random.fork("factors"), recipe.pattern != Pattern::random});
  draw_terms(oracle, in.second, rows.items, recipe.random.fork(0), oracle.layout().longest());
  if (!is_float(recipe.type)) return fold_rows(device, rows, Recurrence<Wrapping>{in, out});

  fold_rows(device, rows, Recurrence<Wide>{in, out});
  if (!oracle.bounds().exists()) return;
  const double underflow =
      recipe.type == Type::f64 ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
  fold_rows(
      device, rows,
      BoundOfRecurrence{in, {oracle.bounds(0), oracle.bounds(1)}, unit_roundoff_of(recipe.type), underflow});
}

}  // namespace

Oracles tuple_scan_oracles() {
  return {{"inclusive_sum_soa", pair_sums<Keeps::inclusive>},
          {"inclusive_sum_aos", pair_sums<Keeps::inclusive>},
          {"exclusive_sum_soa", pair_sums<Keeps::exclusive>},
          {"exclusive_sum_aos", pair_sums<Keeps::exclusive>},
          {"inclusive_affine_soa", recurrence}};
}

}  // namespace rowbench::suite
