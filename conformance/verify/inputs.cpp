#include "conformance/verify/inputs.hpp"

namespace rowbench::suite::oracle {
namespace {

struct PlantSpecial {
  static constexpr int kinds = 8;

  View values;
  Random random;
  std::int64_t phase;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    constexpr double inf = HUGE_VAL;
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

void finish_pattern(Oracle& oracle, View values, const DeviceRows& rows, Random random) {
  if (oracle.recipe().pattern == Pattern::special)
    plant_special_values(oracle.device(), values, rows, random.fork("special"));
}

}  // namespace

void write_constant(Device& device, View to, Constant value) { write_formula(device, to, value); }

void plant_special_values(Device& device, View values, const DeviceRows& rows, Random random) {
  if (!values.holds_floats()) return;
  for_each_place(device, rows,
                 PlantSpecial{values, random, random.fork("phase").below(0, PlantSpecial::kinds)});
}

void draw_terms(Oracle& oracle, View to, const DeviceRows& rows, Random random, Summands terms) {
  if (oracle.recipe().pattern == Pattern::random)
    return write_formula(oracle.device(), to, RandomValues{random});
  const std::int64_t longest = terms.cancel ? 1 : oracle.layout().longest();
  write_formula(oracle.device(), to, WholeValues(to.type, random, longest, terms.factors));
  finish_pattern(oracle, to, rows, random);
}

void draw_summands(Oracle& oracle, int arrays, Summands terms) {
  for (int i = 0; i < arrays; ++i)
    draw_terms(oracle, oracle.input(i), oracle.rows(), oracle.recipe().random.fork(i), terms);
}

void draw_extremes(Oracle& oracle, Trend trend, double scale) {
  const Random random = oracle.recipe().random;
  if (oracle.recipe().pattern == Pattern::random)
    return write_formula(oracle.device(), oracle.input(), RandomValues{random, scale});
  write_formula(oracle.device(), oracle.input(), TrendingValues(oracle.rows().items, random, trend));
  finish_pattern(oracle, oracle.input(), oracle.rows(), random);
}

}  // namespace rowbench::suite::oracle
