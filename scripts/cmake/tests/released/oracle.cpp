#include "conformance/check/compare.hpp"
#include "conformance/data/error_bound.hpp"
#include "conformance/oracle/fold.hpp"
#include "conformance/oracle/folds.hpp"
#include "conformance/oracle/inputs.hpp"
#include "conformance/oracle/numbers.hpp"
#include "released.hpp"

using namespace rowbench::suite;
using namespace rowbench::suite::oracle;

namespace {

struct Step {
  DeviceRows rows;
  View in, steps;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    const bool first = rows.place_of(i).starts_row();
    if (in.holds_floats()) {
      steps.set_real(i, in.real(i) - (first ? 0 : in.real(i - 1)));
    } else {
      steps.set_integer(i, in.integer(i) - (first ? 0 : in.integer(i - 1)));
    }
  }
};

template <class Number>
struct Last {
  using State = Number;
  View in;
  Target target;

  ROWBENCH_ANYWHERE State item(const Place& place) const { return Number::load(in, place.item); }
  ROWBENCH_ANYWHERE static State join(State, State later) { return later; }
  ROWBENCH_ANYWHERE void write(const Place& place, State last) const { target.put(place, last); }
};

void adjacent(Oracle& oracle) {
  Device& device = oracle.device();
  const DeviceRows rows = oracle.rows();
  const Target last{oracle.expected(1), Target::Keeps::totals};
  draw_summands(oracle);
  for_each_index(device, rows.items, Step{rows, oracle.input(), oracle.expected(0)});
  write_formula(device, last.view, oracle.layout().count(), Constant{});
  if (is_float(oracle.recipe().type)) {
    fold_rows(device, rows, Last<Wide>{oracle.input(), last});
  } else {
    fold_rows(device, rows, Last<Wrapping>{oracle.input(), last});
  }
  if (!oracle.bounds(0).exists()) return;
  write_formula(device, oracle.bounds(0), rows.items, Constant{.as_real = unit_roundoff<float>});
  write_formula(device, oracle.bounds(1), rows.count, Constant{});
}

}  // namespace

Oracles difference_oracles() { return {{"adjacent", adjacent}}; }

bool oracle_agrees(const Workload& workload) {
  const std::unique_ptr<Device> cpu = open_cpu();
  const std::vector<RowLayout> rows = draw_rows(workload, 3);
  for (const Pattern pattern : {Pattern::whole, Pattern::random}) {
    const Trial want = solve(workload, draw_problem(workload, rows, pattern, 3), pattern);
    const Trial got = Oracle::make_trial(workload, rows, pattern, 3, *cpu);
    for (std::size_t i = 0; i < want.expected.size(); ++i) {
      if (find_mismatch(want.expected[i], want.error_bounds[i], got.expected[i].bytes())) return false;
    }
  }
  return true;
}
