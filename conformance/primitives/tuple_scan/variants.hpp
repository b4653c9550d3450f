#pragma once

#include "conformance/primitives/scan/variants.hpp"
#include "conformance/verify/numbers.hpp"
#include "reference/tuple_scan.hpp"

namespace rowbench::suite::tuple_scan {

using scan::Kind;

/// Into two arrays.
template <Kind Which, class Op>
struct Soa {
  using ValueTypes = EightTypes;

  template <class T>
  static void reference(reference::Rows rows, const T* x, const T* y, T* first, T* second) {
    reference::tuple_scan<Which>(x, y, {first, second, 1}, rows, Op{});
  }
};

/// Into one array of pairs.
template <Kind Which, class Op>
struct Aos {
  using ValueTypes = EightTypes;

  template <class T>
  static void reference(reference::Rows rows, const T* x, const T* y, T* pairs) {
    reference::tuple_scan<Which>(x, y, {pairs, pairs + 1, 2}, rows, Op{});
  }
};

template <Kind Which, template <Kind, class> class Layout>
struct PairSums : Layout<Which, reference::PairSum> {
  static constexpr auto patterns = oracle::all_term_patterns;
  static constexpr bool reads_every_item = Which == Kind::inclusive;
  static constexpr Kind running_sums = Which;
  static constexpr auto canonical_terms = CanonicalTerms::pairs;
  static constexpr bool widens_integers = true;
  static void draw(Oracle& oracle) { oracle::draw_summands(oracle, 2, oracle::Summands{}); }
  static void answer(Oracle& oracle) {
    for (const int field : {0, 1})
      oracle::answer_sums(oracle, {oracle.input(field)}, scan::keeps_of(Which), field);
  }
  static void bound(Oracle& oracle) {
    for (const int field : {0, 1})
      oracle::bound_sums(oracle, {oracle.input(field)}, scan::keeps_of(Which), field);
  }

  static Variant with_example(std::vector<std::vector<double>> answer) {
    const bool is_soa = answer.size() == 2;
    return {.outputs = is_soa ? std::vector<Output>{{"first"}, {"second"}}
                              : std::vector<Output>{{.name = "pairs", .fields = 2}},
            .example = Example{{{"2x3", {{1, 2, 3, 4, 5, 6}, {10, 20, 30, 40, 50, 60}}}}, std::move(answer)},
            .in_place = is_soa};
  }
};

struct InclusiveSumSoa : PairSums<Kind::inclusive, Soa> {
  static constexpr std::string_view name = "inclusive_sum_soa";
  static Variant describe() { return with_example({{1, 3, 6, 4, 9, 15}, {10, 30, 60, 40, 90, 150}}); }
};

struct InclusiveSumAos : PairSums<Kind::inclusive, Aos> {
  static constexpr std::string_view name = "inclusive_sum_aos";
  static Variant describe() { return with_example({{1, 10, 3, 30, 6, 60, 4, 40, 9, 90, 15, 150}}); }
};

struct ExclusiveSumSoa : PairSums<Kind::exclusive, Soa> {
  static constexpr std::string_view name = "exclusive_sum_soa";
  static Variant describe() { return with_example({{0, 1, 3, 0, 4, 9}, {0, 10, 30, 0, 40, 90}}); }
};

struct ExclusiveSumAos : PairSums<Kind::exclusive, Aos> {
  static constexpr std::string_view name = "exclusive_sum_aos";
  static Variant describe() { return with_example({{0, 0, 1, 10, 3, 30, 0, 0, 4, 40, 9, 90}}); }
};

/// h = a h + b
struct InclusiveAffineSoa : Soa<Kind::inclusive, reference::Affine> {
  static constexpr std::string_view name = "inclusive_affine_soa";
  static constexpr auto canonical_terms = CanonicalTerms::steps;
  static constexpr auto patterns = oracle::recurrence_patterns;
  static constexpr bool reads_every_item = true;
  static Variant describe() {
    return {.outputs = {{"a"}, {"h"}},
            .example = Example{{{"2x3", {{2, 3, 1, 5, 2, 2}, {1, 4, 2, 3, 0, 1}}}},
                               {{2, 6, 6, 5, 10, 20}, {1, 7, 9, 3, 6, 13}}},
            .in_place = true,
            .has_special_values = false};
  }

  /// A state is the map h -> a h + b.
  template <class Number>
  struct Compose {
    struct State {
      Number a, b;
    };
    oracle::View a, b, products, results;

    ROWBENCH_ANYWHERE State item(const oracle::Place& place) const {
      return {Number::load(a, place.item), Number::load(b, place.item)};
    }
    ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
      return {later.a * earlier.a, later.a * earlier.b + later.b};
    }
    ROWBENCH_ANYWHERE void write(const oracle::Place& place, const State& state) const {
      if (products.exists()) state.a.store(products, place.item);
      state.b.store(results, place.item);
    }
  };

  struct Errors {
    struct State {
      double steps, product, magnitude, weighted_by_age;
    };
    oracle::View a, b, of_products, of_results;
    double roundoff;

    ROWBENCH_ANYWHERE State item(const oracle::Place& place) const {
      return {1, std::fabs(a.real(place.item)), std::fabs(b.real(place.item)), 0};
    }
    /// Each earlier term grows older by all the later steps.
    ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
      return {earlier.steps + later.steps, earlier.product * later.product,
              later.product * earlier.magnitude + later.magnitude,
              later.product * earlier.weighted_by_age + later.product * later.steps * earlier.magnitude +
                  later.weighted_by_age};
    }
    ROWBENCH_ANYWHERE void write(const oracle::Place& place, const State& state) const {
      if (of_products.exists())
        of_products.set_real(place.item, roundoff * state.steps * state.product + underflow_of(a.type));
      of_results.set_real(place.item, roundoff * state.weighted_by_age +
                                          roundoff * roundings(place.column() + 1) * state.magnitude +
                                          2 * state.steps * underflow_of(a.type));
    }
  };

  static void draw(Oracle& oracle, int terms = 1) {
    oracle::draw_factors(oracle, oracle.input(0));
    // An infinity would meet a product of factors that has underflowed.
    const bool is_composed = oracle.recipe().pattern == Pattern::composed;
    oracle::draw_terms(
        oracle, oracle.input(terms), oracle.rows(), oracle.recipe().random.fork(0),
        {.specials = is_composed ? oracle::Specials::nans : oracle::Specials::nans_and_infinities});
  }
  // Taking `auto&` defers the kernels that these make to the one source that calls them.
  static void answer(auto& oracle) {
    oracle::with_numbers_of(oracle.recipe().type, [&]<class Number>(Tag<Number>) {
      oracle::fold_rows(
          oracle, Compose<Number>{oracle.input(0), oracle.input(1), oracle.expected(0), oracle.expected(1)});
    });
  }
  static void bound(auto& oracle) {
    oracle::fold_rows(oracle, Errors{oracle.input(0), oracle.input(1), oracle.bounds(0), oracle.bounds(1),
                                     oracle.roundoff()});
  }
};

/// h[i] = a[i] h[i + 1] + b[i], as in discounted returns.
struct ReverseAffineSoa : scan::FromRowEnd<InclusiveAffineSoa> {
  static constexpr std::string_view name = "reverse_affine_soa";
  static constexpr auto canonical_terms = CanonicalTerms::steps;
  using ValueTypes = CommonTypes::With<std::int64_t>;
  static Variant describe() { return with_answer({{6, 3, 1, 20, 4, 2}, {21, 10, 2, 13, 2, 1}}); }

  template <class T>
  static void reference(reference::Rows rows, const T* a, const T* b, T* products, T* h) {
    reference::reverse_tuple_scan(a, b, {products, h, 1}, rows, reference::Affine{});
  }
};

}  // namespace rowbench::suite::tuple_scan
