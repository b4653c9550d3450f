#include "conformance/primitives/dense.hpp"
#include "conformance/primitives/ranges.hpp"
#include "reference/host/transform_reduce.hpp"
#include "reference/transform_reduce.hpp"

namespace rowbench::suite {

void add_tuned_transform_reduce(Primitive&);
void add_thrust_transform_reduce(Primitive&);
void add_cub_transform_reduce(Primitive&);
ClosedForm transform_reduce_closed_form();
Oracles transform_reduce_oracles();

namespace {

using reference::Rows;
using FloatTypes = Types<float, double, reference::Half, reference::BFloat16>;
using ProductTypes = EightTypes::With<reference::BFloat16>;  // A long row's products overflow f16.

Variant& add_variant(Primitive& primitive, const std::string& name, Fill fill,
                     const std::vector<double>& answer) {
  return primitive.variants.emplace_back(Variant{.name = name,
                                                 .outputs = {{"out", Output::Extent::rows}},
                                                 .fill = std::move(fill),
                                                 .example = Example{{{"3+2", {{1, 4, 4, 5, 2}}}}, {answer}}});
}

/// Bounds each row's sum of `term(i)`.
template <class T, class Term>
void bound_sums(const Arguments& a, Rows rows, Term term) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    SumBound<T> sum;
    for (std::int64_t i = rows.begin(row), end = rows.end(row); i < end; ++i) sum.add(term(i));
    a.output<Accumulated<T>>()[row] = sum.in_any_order();
  }
}

template <class Op>
Variant& add_reduction(Primitive& primitive, Implementation& threaded, const std::string& name, Fill fill,
                       const std::vector<double>& answer) {
  Variant& variant = add_variant(primitive, name, std::move(fill), answer);
  variant.specify(AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Rows rows) {
    reference::reduce(a.input<T>(), a.output<T>(), rows, Op{});
  });
  threaded.provide_direct(name, AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::reduce(a.input<T>(), a.output<T>(), a.rows().all(), Op{});
  });
  return variant;
}

/// The first input times the last, which for `sum_squares` are the same.
Variant& add_product(Primitive& primitive, Implementation& threaded, const std::string& name, int inputs,
                     const std::vector<double>& answer) {
  const int last = inputs - 1;
  Variant& variant = add_variant(primitive, name, summands(inputs, 2), answer);
  variant.inputs.resize(inputs);
  variant.specify(ProductTypes{}, [=]<class T>(Tag<T>, const Arguments& a, Rows rows) {
    reference::dot(a.input<T>(), a.input<T>(last), a.output<T>(), rows);
  });
  variant.bound_errors([=]<class T>(Tag<T>, const Arguments& a, Rows rows) {
    bound_sums<T>(a, rows, [x = a.input<T>(), y = a.input<T>(last)](std::int64_t i) {
      return static_cast<double>(x[i]) * static_cast<double>(y[i]);
    });
  });
  threaded.provide_direct(name, ProductTypes{}, [=]<class T>(Tag<T>, const Arguments& a, Stream) {
    host::dot(a.input<T>(), a.input<T>(last), a.output<T>(), a.rows().all());
  });
  return variant;
}

void add_argmax(Primitive& primitive, Implementation& threaded) {
  Variant& variant = add_variant(primitive, "argmax", extremes(Trend::rising), {1, 0});
  variant.outputs.front().type = Type::i64;
  variant.specify(AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Rows rows) {
    reference::argmax(a.input<T>(), a.output<std::int64_t>(), rows);
  });
  threaded.provide_direct(variant.name, AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::argmax(a.input<T>(), a.output<std::int64_t>(), a.rows().all());
  });
}

/// The whole numbers reach 30,000, far past where exp overflows.
void fill_logits(Problem& problem, const Recipe& recipe) {
  if (recipe.pattern != Pattern::random) return extremes(Trend::rising)(problem, recipe);
  problem.operands.front().arrays = {random_values(recipe.type, problem.items(), recipe.random, logit_scale)};
}

void add_logsumexp(Primitive& primitive, Implementation& threaded) {
  Variant& variant = add_variant(primitive, "logsumexp", fill_logits, {});
  constexpr double inf = std::numeric_limits<double>::infinity();
  variant.example = Example{{{"1+0+2", {{7, 3, -inf}}}}, {{7, -inf, 3}}};
  variant.exact_on_whole = false;
  variant.specify(FloatTypes{}, []<class T>(Tag<T>, const Arguments& a, Rows rows) {
    reference::logsumexp(a.input<T>(), a.output<T>(), rows);
  });
  variant.bound_errors([]<class T>(Tag<T>, const Arguments& a, Rows rows) {
    for (std::int64_t row = rows.first; row < rows.last; ++row) {
      const double errors = logsumexp_roundings(rows.end(row) - rows.begin(row));
      a.output<Accumulated<T>>()[row] = static_cast<Accumulated<T>>(unit_roundoff<T> * errors);
    }
  });
  threaded.provide_direct(variant.name, FloatTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::logsumexp(a.input<T>(), a.output<T>(), a.rows().all());
  });
}

}  // namespace

Primitive declare_transform_reduce() {
  Primitive primitive{.name = "transform_reduce",
                      .ceiling = Ceiling::read,
                      .headline_variant = "sum_squares",
                      .headline_shapes = regular_and_ragged_sweep()};
  Implementation& threaded = primitive.implement_host();

  Variant& sum = add_reduction<reference::Sum>(primitive, threaded, "sum", summands(), {9, 7});
  sum.bound_errors([]<class T>(Tag<T>, const Arguments& a, Rows rows) {
    bound_sums<T>(a, rows, [x = a.input<T>()](std::int64_t i) { return static_cast<double>(x[i]); });
  });
  add_product(primitive, threaded, "sum_squares", 1, {33, 29});
  Variant& dot = add_product(primitive, threaded, "dot", 2, {26, 13});
  dot.example->operands.front().arrays.push_back({2, 1, 5, 1, 4});
  add_reduction<reference::Min>(primitive, threaded, "min", extremes(Trend::falling), {1, 2});
  add_reduction<reference::Max>(primitive, threaded, "max", extremes(Trend::rising), {4, 5});
  add_argmax(primitive, threaded);
  add_logsumexp(primitive, threaded);
  add_range_variant(primitive, "ranges", Output::Extent::rows);

  primitive.oracles = transform_reduce_oracles();
  if constexpr (ROWBENCH_HAS_CUDA) {
    primitive.add_closed_form(transform_reduce_closed_form());
    add_tuned_transform_reduce(primitive);
    add_thrust_transform_reduce(primitive);
    add_cub_transform_reduce(primitive);
  }
  return primitive;
}

}  // namespace rowbench::suite
