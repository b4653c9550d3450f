#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/fold.hpp"
#include "conformance/verify/folds.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite {
namespace {

using namespace oracle;

constexpr Target::Keeps totals = Target::Keeps::totals;

void sums(Oracle& oracle) {
  draw_summands(oracle);
  expect_sums(oracle, {oracle.input()}, totals);
}

/// The first input times the last, which for `sum_squares` are the same.
template <int Inputs>
void products(Oracle& oracle) {
  draw_summands(oracle, Inputs, 2);
  expect_sums(oracle, {oracle.input(), oracle.input(Inputs - 1)}, totals);
}

template <Trend Direction, bool AsColumns = false>
void extremes(Oracle& oracle) {
  draw_extremes(oracle, Direction);
  find_extremes(oracle, Direction, {oracle.expected(), totals}, AsColumns);
}

struct SumOfExponentials {
  using State = Wide;
  View values, largest, sums;

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {std::exp(values.real(place.item) - largest.real(place.row))};
  }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) { return earlier + later; }
  ROWBENCH_ANYWHERE void write(const Place& place, State sum) const {
    Target{sums, Target::Keeps::totals}.put(place, sum);
  }
};

void logsumexp(Oracle& oracle) {
  Device& device = oracle.device();
  const DeviceRows rows = oracle.rows();
  const Array memory = device.allocate_array(Type::f64, rows.count);
  const View results = oracle.expected(), bounds = oracle.bounds(), exponentials = View::of(memory);
  const double roundoff = unit_roundoff_of(oracle.recipe().type);

  draw_extremes(oracle, Trend::rising, logit_scale);
  find_extremes(oracle, Trend::rising, {results, totals});
  fold_rows(device, rows, SumOfExponentials{oracle.input(), results, exponentials});
  for_each_index(device, rows.count, [=] ROWBENCH_ANYWHERE(std::int64_t row) {
    const std::int64_t terms = rows.begin(row + 1) - rows.begin(row);
    if (terms > 0) results.set_real(row, results.real(row) + std::log(exponentials.real(row)));
    bounds.set_real(row, roundoff * logsumexp_roundings(terms));
  });
}

}  // namespace

Oracles transform_reduce_oracles() {
  return {{"sum", sums},
          {"sum_squares", products<1>},
          {"dot", products<2>},
          {"min", extremes<Trend::falling>},
          {"max", extremes<Trend::rising>},
          {"argmax", extremes<Trend::rising, true>},
          {"logsumexp", logsumexp},
          {"ranges", [](Oracle& oracle) { expect_ranges(oracle, totals); }}};
}

}  // namespace rowbench::suite
