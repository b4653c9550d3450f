#pragma once

#include "conformance/primitives/ranges.hpp"
#include "conformance/verify/inputs.hpp"
#include "reference/host/scan.hpp"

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
  template <class T>
  static void host(reference::Rows rows, const T* in, T* out) {
    host::scan<Which>(in, out, rows, Op{});
  }

  static Variant with_example(std::vector<double> answer,
                              Example::Part given = {"2x4", {{3, 1, 4, 1, 2, 7, 1, 8}}}) {
    return {
        .outputs = {{"out"}}, .example = Example{{std::move(given)}, {std::move(answer)}}, .in_place = true};
  }
};

template <Kind Which>
struct PrefixSums : ScanBy<Which, reference::Sum> {
  static constexpr auto patterns = oracle::term_patterns;
  static constexpr bool reads_every_item = Which == Kind::inclusive;
  static void draw(Oracle& oracle) { oracle::draw_summands(oracle, 1, oracle::Summands{}); }
  static void answer(Oracle& oracle) { oracle::answer_sums(oracle, {oracle.input()}, keeps_of(Which)); }
  static void bound(Oracle& oracle) { oracle::bound_sums(oracle, {oracle.input()}, keeps_of(Which)); }
};

template <class Op, Trend Direction>
struct RunningExtremes : ScanBy<Kind::inclusive, Op> {
  static constexpr auto patterns = oracle::extreme_patterns;
  static constexpr bool reads_every_item = true;
  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Direction); }
  static void answer(Oracle& oracle) { oracle::find_extremes(oracle, Direction, {oracle.expected()}); }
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

struct Scan {
  static constexpr std::string_view name = "scan";
  using Variants = Types<InclusiveSum, ExclusiveSum, InclusiveMax, InclusiveMin, InclusiveRanges>;
};

}  // namespace rowbench::suite::scan
