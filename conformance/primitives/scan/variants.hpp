#pragma once

#include "conformance/primitives/ranges.hpp"
#include "conformance/verify/inputs.hpp"
#include "reference/scan.hpp"

namespace rowbench::suite::scan {

using Kind = reference::Scan;

constexpr oracle::Target::Keeps keeps_of(Kind kind) {
  return kind == Kind::inclusive ? oracle::Target::Keeps::inclusive : oracle::Target::Keeps::exclusive;
}

template <Kind Which, class Op>
struct ScanBy {
  using ValueTypes = AllTypes;

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::scan<Which>(in, out, rows, Op{});
  }

  static Variant with_example(std::vector<double> answer,
                              Example::Part given = {"2x4", {{3, 1, 4, 1, 2, 7, 1, 8}}}) {
    return {
        .outputs = {{"out"}}, .example = Example{{std::move(given)}, {std::move(answer)}}, .in_place = true};
  }
};

template <Kind Which>
struct PrefixSums : ScanBy<Which, reference::Sum> {
  static constexpr auto patterns = oracle::all_term_patterns;
  static constexpr bool reads_every_item = Which == Kind::inclusive;
  static constexpr Kind running_sums = Which;
  static constexpr auto canonical_terms = CanonicalTerms::items;
  static constexpr bool widens_integers = true;
  static void draw(Oracle& oracle) { oracle::draw_summands(oracle, 1, oracle::Summands{}); }
  static void answer(Oracle& oracle) { oracle::answer_sums(oracle, {oracle.input()}, keeps_of(Which)); }
  static void bound(Oracle& oracle) { oracle::bound_sums(oracle, {oracle.input()}, keeps_of(Which)); }
};

template <class Op, Trend Direction>
struct RunningExtremes : ScanBy<Kind::inclusive, Op> {
  static constexpr auto patterns = oracle::all_extreme_patterns;
  static constexpr bool reads_every_item = true;
  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Direction); }
  static void answer(Oracle& oracle) { oracle::find_extremes(oracle, Direction, {oracle.expected()}); }
};

/// The inputs, answers and bounds of a scan, from each row's end.
template <class Forward>
struct FromRowEnd : FloatPeers {
  static constexpr bool from_row_end = true;
  static constexpr auto patterns = Forward::patterns;
  static constexpr bool reads_every_item = Forward::reads_every_item;

  static void draw(Oracle& oracle) {
    mirrored(oracle, [&] { Forward::draw(oracle); });
  }
  static void answer(auto& oracle) {
    mirrored(oracle, [&] { Forward::answer(oracle); });
  }
  static void bound(auto& oracle) {
    mirrored(oracle, [&] { Forward::bound(oracle); });
  }

  /// With the answer to the forward variant's example.
  static Variant with_answer(std::vector<std::vector<double>> answer) {
    Variant variant = Forward::describe();
    variant.example->outputs = std::move(answer);
    variant.from_row_end = true;
    return variant;
  }

 private:
  static void mirrored(Oracle& oracle, const std::function<void()>& step) {
    oracle.mirror();
    step();
    oracle.mirror();
  }
};

template <Kind Which, class Forward>
struct SuffixSums : FromRowEnd<Forward> {
  static constexpr Kind running_sums = Which;
  static constexpr auto canonical_terms = CanonicalTerms::items;
  static constexpr bool widens_integers = true;
  using ValueTypes = CommonTypes::With<std::int64_t, reference::BFloat16>;

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::reverse_scan<Which>(in, out, rows, reference::add);
  }
};

struct InclusiveSum : PrefixSums<Kind::inclusive> {
  static constexpr std::string_view name = "inclusive_sum";
  static Variant describe() {
    return with_example({0, 1, 3, 6, 10, 5, 11, 18, 26, 35, 10, 21, 33, 46, 60, 15, 31, 48, 66, 85},
                        {"4x5", {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}}});
  }
};

struct ExclusiveSum : PrefixSums<Kind::exclusive> {
  static constexpr std::string_view name = "exclusive_sum";
  static Variant describe() { return with_example({0, 3, 4, 8, 0, 2, 9, 10}); }
};

struct InclusiveMax : RunningExtremes<reference::Max, Trend::rising> {
  static constexpr std::string_view name = "inclusive_max";
  static Variant describe() { return with_example({3, 3, 4, 4, 2, 7, 7, 8}); }
};

struct InclusiveMin : RunningExtremes<reference::Min, Trend::falling> {
  static constexpr std::string_view name = "inclusive_min";
  static Variant describe() { return with_example({3, 1, 1, 1, 2, 2, 1, 1}); }
};

struct InclusiveRanges : RangesOf<Output::Extent::items> {
  static constexpr std::string_view name = "inclusive_ranges";
};

struct ReverseInclusiveSum : SuffixSums<Kind::inclusive, InclusiveSum> {
  static constexpr std::string_view name = "reverse_inclusive_sum";
  static Variant describe() {
    return with_answer({{10, 10, 9, 7, 4, 35, 30, 24, 17, 9, 60, 50, 39, 27, 14, 85, 70, 54, 37, 19}});
  }
};

struct ReverseExclusiveSum : SuffixSums<Kind::exclusive, ExclusiveSum> {
  static constexpr std::string_view name = "reverse_exclusive_sum";
  static Variant describe() { return with_answer({{6, 5, 1, 0, 16, 9, 8, 0}}); }
};

struct InclusiveProduct : ScanBy<Kind::inclusive, reference::Product>, FloatPeers {
  static constexpr std::string_view name = "inclusive_product";
  static constexpr auto patterns = oracle::multiplicand_patterns;
  static constexpr bool widens_integers = true;
  static constexpr bool reads_every_item = true;
  using ValueTypes = CommonTypes::With<std::int64_t, reference::BFloat16>;
  static Variant describe() {
    Variant variant = with_example({3, 3, 12, 12, 2, 14, 14, 112});
    variant.has_special_values = false;
    return variant;
  }

  static void draw(Oracle& oracle) { oracle::draw_multiplicands(oracle); }
  static void answer(Oracle& oracle) { oracle::answer_products(oracle); }
  static void bound(Oracle& oracle) { oracle::bound_products(oracle); }
};

struct LogCumSumExp : ScanBy<Kind::inclusive, reference::LogAddExp>, FloatPeers {
  static constexpr std::string_view name = "logcumsumexp";
  static constexpr auto patterns = oracle::all_extreme_patterns;
  static constexpr bool reads_every_item = true;
  using ValueTypes = CommonFloats;
  static Variant describe() {
    Variant variant = with_example({7, 7, -HUGE_VAL, 3}, {"2x2", {{7, -HUGE_VAL, -HUGE_VAL, 3}}});
    variant.exact_on_whole = false;
    return variant;
  }

  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Trend::rising, logit_scale); }
  static void answer(Oracle& oracle) { oracle::answer_logsumexps(oracle, keeps_of(Kind::inclusive)); }
  static void bound(Oracle& oracle) { oracle::bound_logsumexps(oracle, keeps_of(Kind::inclusive)); }
};

struct Scan {
  static constexpr std::string_view name = "scan";
  using Variants = Types<InclusiveSum, ExclusiveSum, InclusiveMax, InclusiveMin, InclusiveRanges,
                         ReverseInclusiveSum, ReverseExclusiveSum, InclusiveProduct, LogCumSumExp>;
};

}  // namespace rowbench::suite::scan
