#pragma once

#include "conformance/primitives/ranges.hpp"
#include "conformance/verify/folds.hpp"
#include "conformance/verify/inputs.hpp"
#include "reference/transform_reduce.hpp"

namespace rowbench::suite::reduction {

inline constexpr oracle::Target::Keeps totals = oracle::Target::Keeps::totals;

inline Variant with_example(std::vector<double> answer, Example::Part given = {"3+2", {{1, 4, 4, 5, 2}}}) {
  return {.outputs = {{"out", Output::Extent::rows}},
          .example = Example{{std::move(given)}, {std::move(answer)}}};
}

template <class Op>
struct ReduceBy {
  using ValueTypes = AllTypes;

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::reduce(in, out, rows, Op{});
  }
};

struct Sum : ReduceBy<reference::Sum> {
  static constexpr std::string_view name = "sum";
  static constexpr auto canonical_terms = CanonicalTerms::items;
  static constexpr auto patterns = oracle::all_term_patterns;
  static constexpr bool widens_integers = true;
  static constexpr bool reads_every_item = true;
  static Variant describe() { return with_example({9, 7}); }
  static void draw(Oracle& oracle) { oracle::draw_summands(oracle, 1, oracle::Summands{}); }
  static void answer(Oracle& oracle) { oracle::answer_sums(oracle, {oracle.input()}, totals); }
  static void bound(Oracle& oracle) { oracle::bound_sums(oracle, {oracle.input()}, totals); }
};

/// Of the first input and the last.
template <int Inputs>
struct SumOfProducts {
  using ValueTypes = EightTypes::With<reference::BFloat16>;  // A long row's products overflow f16.

  static constexpr auto canonical_terms = CanonicalTerms::products;
  static constexpr auto patterns = oracle::all_term_patterns;
  static constexpr bool widens_integers = true;
  static constexpr bool reads_every_item = true;

  static oracle::Terms terms(const Oracle& oracle) { return {oracle.input(), oracle.input(Inputs - 1)}; }
  static void draw(Oracle& oracle) {
    for (int i = 0; i < Inputs; ++i)
      oracle::draw_terms(oracle, oracle.input(i), oracle.rows(), oracle.recipe().random.fork(i),
                         {.factors = 2, .cancel = Inputs > 1, .tilt = Inputs - 1 - 2 * i});
  }
  static void answer(Oracle& oracle) { oracle::answer_sums(oracle, terms(oracle), totals); }
  static void bound(Oracle& oracle) { oracle::bound_sums(oracle, terms(oracle), totals); }
};

struct SumSquares : SumOfProducts<1> {
  static constexpr std::string_view name = "sum_squares";
  static Variant describe() { return with_example({33, 29}); }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::dot(in, in, out, rows);
  }
};

struct Dot : SumOfProducts<2> {
  static constexpr std::string_view name = "dot";
  static Variant describe() { return with_example({26, 13}, {"3+2", {{1, 4, 4, 5, 2}, {2, 1, 5, 1, 4}}}); }

  template <class T>
  static void reference(reference::Rows rows, const T* x, const T* y, T* out) {
    reference::dot(x, y, out, rows);
  }
};

template <Trend Direction, bool AsColumns = false>
struct Extreme {
  static constexpr auto patterns = oracle::all_extreme_patterns;
  static constexpr bool reads_every_item = true;
  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Direction); }
  static void answer(Oracle& oracle) {
    oracle::find_extremes(oracle, Direction, {oracle.expected(), totals}, AsColumns);
  }
};

struct Min : ReduceBy<reference::Min>, Extreme<Trend::falling> {
  static constexpr std::string_view name = "min";
  static Variant describe() { return with_example({1, 2}); }
};

struct Max : ReduceBy<reference::Max>, Extreme<Trend::rising> {
  static constexpr std::string_view name = "max";
  static Variant describe() { return with_example({4, 5}); }
};

struct Argmax : Extreme<Trend::rising, true> {
  static constexpr std::string_view name = "argmax";
  using ValueTypes = AllTypes;
  static Variant describe() { return with_example({1, 0}); }

  template <class T>
  static void reference(reference::Rows rows, const T* in, std::int64_t* out) {
    reference::argmax(in, out, rows);
  }
};

struct LogSumExp {
  static constexpr std::string_view name = "logsumexp";
  static constexpr auto patterns = oracle::all_extreme_patterns;
  static constexpr bool reads_every_item = true;
  using ValueTypes = Types<float, double, reference::Half, reference::BFloat16>;
  static Variant describe() {
    Variant variant = with_example({7, -HUGE_VAL, 3}, {"1+0+2", {{7, 3, -HUGE_VAL}}});
    variant.exact_on_whole = false;
    return variant;
  }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::logsumexp(in, out, rows);
  }

  /// The whole numbers reach 30,000, far past where exp overflows.
  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Trend::rising, logit_scale); }
  static void answer(Oracle& oracle) { oracle::answer_logsumexps(oracle, totals); }
  static void bound(Oracle& oracle) { oracle::bound_logsumexps(oracle, totals); }
};

struct Ranges : RangesOf<Output::Extent::rows> {
  static constexpr std::string_view name = "ranges";
};

struct MeanVariance : FloatPeers {
  static constexpr std::string_view name = "mean_variance";
  static constexpr std::array patterns{Pattern::special, Pattern::ends,  Pattern::far,     Pattern::scaled,
                                       Pattern::mixed,   Pattern::zeros, Pattern::composed};
  static constexpr bool reads_every_item = true;
  using ValueTypes = CommonFloats;
  static Variant describe() {
    return {.outputs = {{"mean", Output::Extent::rows}, {"variance", Output::Extent::rows}},
            .example = Example{{{"2x2", {{1, 3, 10, 20}}}}, {{2, 15}, {1, 25}}},
            .exact_on_whole = false,
            .has_special_values = false};
  }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* means, T* variances) {
    reference::mean_variance(in, means, variances, rows);
  }

  /// Whether an infinity leaves the mean infinite or NaN depends on the method.
  static void draw(Oracle& oracle) {
    oracle::draw_summands(oracle, 1, {.factors = 2, .specials = oracle::Specials::nans});
  }
  static void answer(Oracle& oracle) { oracle::answer_moments(oracle); }
  static void bound(Oracle& oracle) { oracle::bound_moments(oracle); }
};

struct TransformReduce {
  static constexpr std::string_view name = "transform_reduce";
  using Variants = Types<Sum, SumSquares, Dot, Min, Max, Argmax, LogSumExp, Ranges, MeanVariance>;
};

}  // namespace rowbench::suite::reduction
