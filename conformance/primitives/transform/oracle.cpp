#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite {
namespace {

using namespace oracle;

/// The second output and the bounds need not exist.
template <class Number>
struct Evaluate {
  View a, b, c, first, second, first_bounds, second_bounds;
  double roundoff;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    const Number x = Number::load(a, i), y = Number::load(b, i), z = Number::load(c, i);
    (x + y * z).store(first, i);
    if (second.exists()) (x + y + z).store(second, i);
    if (!first_bounds.exists()) return;
    const double size_a = std::fabs(a.real(i)), size_b = std::fabs(b.real(i)), size_c = std::fabs(c.real(i));
    first_bounds.set_real(i, roundoff * size_b * size_c);
    if (second.exists()) second_bounds.set_real(i, roundoff * (size_a + size_b + size_c));
  }
};

template <class Number>
void evaluate(Oracle& oracle, bool with_sum) {
  for_each_index(
      oracle.device(), oracle.rows().items,
      Evaluate<Number>{oracle.input(0), oracle.input(1), oracle.input(2), oracle.expected(0),
                       with_sum ? oracle.expected(1) : View{}, oracle.bounds(0),
                       with_sum ? oracle.bounds(1) : View{}, unit_roundoff_of(oracle.recipe().type)});
}

template <bool WithSum>
void multiply_add(Oracle& oracle) {
  const Recipe& recipe = oracle.recipe();
  for (const int i : {0, 1, 2})
    draw_terms(oracle, oracle.input(i), oracle.rows().items, recipe.random.fork(i), 1);
  (is_float(recipe.type) ? evaluate<Wide> : evaluate<Wrapping>)(oracle, WithSum);
}

}  // namespace

Oracles transform_oracles() {
  return {{"multiply_add", multiply_add<false>}, {"multiply_add_and_sum", multiply_add<true>}};
}

}  // namespace rowbench::suite
