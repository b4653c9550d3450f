#include "conformance/primitives/dense.hpp"
#include "reference/host/transform.hpp"

namespace rowbench::suite {

void add_gpu_transform(Primitive&);
ClosedForm transform_closed_form();
Oracles transform_oracles();

namespace {

using reference::Rows;

/// Unfused, the product is rounded once before the sum; a + b + c has one inner sum, in any order.
template <class T>
void bound_inner_roundings(const Arguments& arguments, Rows rows) {
  using Bound = Accumulated<T>;
  for (std::int64_t i = rows.begin(rows.first), end = rows.begin(rows.last); i < end; ++i) {
    const auto size = [&](int input) { return std::fabs(static_cast<double>(arguments.input<T>(input)[i])); };
    arguments.output<Bound>(0)[i] = static_cast<Bound>(unit_roundoff<T> * size(1) * size(2));
    if (arguments.outputs.size() > 1) {
      arguments.output<Bound>(1)[i] = static_cast<Bound>(unit_roundoff<T> * (size(0) + size(1) + size(2)));
    }
  }
}

/// Nothing is summed along a row, so no value needs thinning.
void fill_operands(Problem& problem, const Recipe& recipe) {
  Problem single_items{{{RowLayout(problem.items(), 1)}}};
  summands(3)(single_items, recipe);
  problem.operands.front().arrays = single_items.operands.front().arrays;
}

Variant& add_variant(Primitive& transform, const std::string& name, std::vector<Output> outputs,
                     std::vector<std::vector<double>> answer) {
  const Example example{{{"1x5", {{3, 4, 0, 8, 2}, {6, 7, 2, 1, 8}, {2, 5, 7, 4, 3}}}}, std::move(answer)};
  Variant& variant = transform.variants.emplace_back(Variant{.name = name,
                                                             .outputs = std::move(outputs),
                                                             .fill = fill_operands,
                                                             .example = example,
                                                             .in_place = true});
  variant.inputs.resize(3);
  variant.bound_errors(
      []<class T>(Tag<T>, const Arguments& a, Rows rows) { bound_inner_roundings<T>(a, rows); });
  return variant;
}

}  // namespace

Primitive declare_transform() {
  Primitive transform{.name = "transform",
                      .reads_offsets = false,
                      .headline_variant = "multiply_add",
                      .headline_shapes = {"262144x1024"},
                      .more_timed_shapes = {"13421772x5", "671088x100", "1335x50257", "1x67108864"}};
  Implementation& threaded = transform.implement_host();

  Variant& one = add_variant(transform, "multiply_add", {{"out"}}, {{15, 39, 14, 12, 26}});
  one.specify(AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Rows rows) {
    reference::multiply_add(a.input<T>(0), a.input<T>(1), a.input<T>(2), a.output<T>(), rows);
  });
  threaded.provide_direct(one.name, AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::multiply_add(a.input<T>(0), a.input<T>(1), a.input<T>(2), a.output<T>(), a.rows().items());
  });

  Variant& two = add_variant(transform, "multiply_add_and_sum", {{"out"}, {"sum"}},
                             {{15, 39, 14, 12, 26}, {11, 16, 9, 13, 13}});
  two.specify(AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Rows rows) {
    reference::multiply_add_and_sum(a.input<T>(0), a.input<T>(1), a.input<T>(2), a.output<T>(0),
                                    a.output<T>(1), rows);
  });
  threaded.provide_direct(two.name, AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::multiply_add_and_sum(a.input<T>(0), a.input<T>(1), a.input<T>(2), a.output<T>(0), a.output<T>(1),
                               a.rows().items());
  });

  transform.oracles = transform_oracles();
  transform.swept_lengths = SweptLengths::none;
  if constexpr (ROWBENCH_HAS_CUDA) {
    transform.add_closed_form(transform_closed_form());
    add_gpu_transform(transform);
  }
  return transform;
}

}  // namespace rowbench::suite
