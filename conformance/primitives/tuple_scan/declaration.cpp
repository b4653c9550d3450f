#include "conformance/primitives/dense.hpp"
#include "reference/host/tuple_scan.hpp"

namespace rowbench::suite {

void add_tuned_tuple_scan(Primitive&);
void add_thrust_tuple_scan(Primitive&);
void add_cub_tuple_scan(Primitive&);
ClosedForm tuple_scan_closed_form();
Oracles tuple_scan_oracles();

namespace {

using reference::Scan;

template <class T>
reference::PairOutput<T> pair_output(const Arguments& a) {
  if (a.outputs.size() == 1) return {a.output<T>(), a.output<T>() + 1, 2};
  return {a.output<T>(0), a.output<T>(1), 1};
}

template <Scan Kind, class Op>
Variant& add_variant(Primitive& scan, Implementation& threaded, Variant declared) {
  Variant& variant = scan.variants.emplace_back(std::move(declared));
  variant.inputs.resize(2);
  variant.in_place = variant.outputs.size() == 2;
  variant.specify(EightTypes{}, []<class T>(Tag<T>, const Arguments& a, reference::Rows rows) {
    reference::tuple_scan<Kind>(a.input<T>(0), a.input<T>(1), pair_output<T>(a), rows, Op{});
  });
  threaded.provide_direct(variant.name, EightTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::tuple_scan<Kind>(a.input<T>(0), a.input<T>(1), pair_output<T>(a), a.rows().all(), Op{});
  });
  return variant;
}

template <Scan Kind>
void add_sum(Primitive& scan, Implementation& threaded, const std::string& name,
             const std::vector<Output>& outputs, std::vector<std::vector<double>> answer) {
  const Example example{{{"2x3", {{1, 2, 3, 4, 5, 6}, {10, 20, 30, 40, 50, 60}}}}, std::move(answer)};
  Variant& variant = add_variant<Kind, reference::PairSum>(
      scan, threaded, {.name = name, .outputs = outputs, .fill = summands(2), .example = example});
  variant.bound_errors([]<class T>(Tag<T>, const Arguments& a, reference::Rows rows) {
    const auto bounds = pair_output<Accumulated<T>>(a);
    bound_prefix_sums(a.input<T>(0), bounds.first, bounds.stride, rows);
    bound_prefix_sums(a.input<T>(1), bounds.second, bounds.stride, rows);
  });
}

void fill_recurrence(Problem& problem, const Recipe& recipe) {
  summands()(problem, recipe);
  const Array factors = values_of(recipe.type, problem.items(),
                                  Factors{recipe.random.fork("factors"), recipe.pattern != Pattern::random});
  std::vector<Array>& arrays = problem.operands.front().arrays;
  arrays.insert(arrays.begin(), factors);
}

template <class T>
void bound_recurrence(const Arguments& arguments, reference::Rows rows) {
  using Bound = Accumulated<T>;
  constexpr double underflow = std::numeric_limits<Bound>::min();
  const auto bounds = pair_output<Bound>(arguments);
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    double product = 1, magnitude = 0, weighted_by_age = 0;
    for (std::int64_t begin = rows.begin(row), i = begin; i < rows.end(row); ++i) {
      const double a = std::fabs(static_cast<double>(arguments.input<T>(0)[i]));
      product *= a;
      weighted_by_age = a * (weighted_by_age + magnitude);
      magnitude = a * magnitude + std::fabs(static_cast<double>(arguments.input<T>(1)[i]));
      const std::int64_t terms = i - begin + 1;
      bounds.first[i] =
          static_cast<Bound>(unit_roundoff<T> * static_cast<double>(terms) * product + underflow);
      bounds.second[i] =
          static_cast<Bound>(unit_roundoff<T> * (weighted_by_age + roundings(terms) * magnitude));
    }
  }
}

}  // namespace

Primitive declare_tuple_scan() {
  Primitive scan{.name = "tuple_scan",
                 .headline_variant = "inclusive_sum_soa",
                 .headline_shapes = row_length_sweep(),
                 .more_timed_shapes = {"uniform16@67108864", "power_law@67108864"}};
  Implementation& threaded = scan.implement_host();

  const std::vector<Output> soa{{"first"}, {"second"}}, aos{{.name = "pairs", .fields = 2}};
  add_sum<Scan::inclusive>(scan, threaded, "inclusive_sum_soa", soa,
                           {{1, 3, 6, 4, 9, 15}, {10, 30, 60, 40, 90, 150}});
  add_sum<Scan::inclusive>(scan, threaded, "inclusive_sum_aos", aos,
                           {{1, 10, 3, 30, 6, 60, 4, 40, 9, 90, 15, 150}});
  add_sum<Scan::exclusive>(scan, threaded, "exclusive_sum_soa", soa,
                           {{0, 1, 3, 0, 4, 9}, {0, 10, 30, 0, 40, 90}});
  add_sum<Scan::exclusive>(scan, threaded, "exclusive_sum_aos", aos,
                           {{0, 0, 1, 10, 3, 30, 0, 0, 4, 40, 9, 90}});

  Variant& affine = add_variant<Scan::inclusive, reference::Affine>(
      scan, threaded,
      {.name = "inclusive_affine_soa",
       .outputs = {{"a"}, {"h"}},
       .fill = fill_recurrence,
       .example = Example{{{"2x3", {{2, 3, 1, 5, 2, 2}, {1, 4, 2, 3, 0, 1}}}},
                          {{2, 6, 6, 5, 10, 20}, {1, 7, 9, 3, 6, 13}}},
       .has_special_values = false});
  affine.bound_errors(
      []<class T>(Tag<T>, const Arguments& a, reference::Rows rows) { bound_recurrence<T>(a, rows); });

  scan.oracles = tuple_scan_oracles();
  if constexpr (ROWBENCH_HAS_CUDA) {
    scan.add_closed_form(tuple_scan_closed_form());
    add_tuned_tuple_scan(scan);
    add_thrust_tuple_scan(scan);
    add_cub_tuple_scan(scan);
  }
  return scan;
}

}  // namespace rowbench::suite
