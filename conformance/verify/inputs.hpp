// Writes an oracle's inputs. The values are those that the variants' `fill` gives on the host.
#pragma once

#include "conformance/verify/formulas.hpp"
#include "conformance/verify/grid.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::oracle {

/// No lambda, because nvcc keeps the host's side of one apart for each source that includes it.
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

template <class Formula>
void write_formula(Device& device, View to, std::int64_t count, Formula formula) {
  for_each_index(device, count, WriteElement<Formula>{to, formula});
}

/// Terms of sums over up to `longest` items, each term a product of `factors` such values.
inline void draw_terms(Oracle& oracle, View to, std::int64_t count, Random random, std::int64_t longest,
                       int factors = 1) {
  if (oracle.recipe().pattern == Pattern::random) {
    write_formula(oracle.device(), to, count, RandomValues{random});
  } else {
    write_formula(oracle.device(), to, count, WholeValues(to.type, random, longest, factors));
  }
}

/// The first `arrays` inputs, for sums along the rows.
inline void draw_summands(Oracle& oracle, int arrays = 1, int factors = 1) {
  const std::int64_t longest = oracle.layout().longest();
  for (int i = 0; i < arrays; ++i) {
    draw_terms(oracle, oracle.input(i), oracle.rows().items, oracle.recipe().random.fork(i), longest,
               factors);
  }
}

/// One input, for a running or final extreme.
inline void draw_extremes(Oracle& oracle, Trend trend, double scale = 1) {
  const Recipe& recipe = oracle.recipe();
  const std::int64_t items = oracle.rows().items;
  if (recipe.pattern == Pattern::random) {
    write_formula(oracle.device(), oracle.input(), items, RandomValues{recipe.random, scale});
  } else {
    write_formula(oracle.device(), oracle.input(), items, TrendingValues(items, recipe.random, trend));
  }
}

}  // namespace rowbench::suite::oracle
