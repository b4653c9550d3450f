// The folds that more than one primitive's oracle needs.
#pragma once

#include "conformance/verify/formulas.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::oracle {

/// The terms of a sum: x, or where there is a y, their products.
struct Terms {
  View x, y;
};

void sum_rows(Device& device, const DeviceRows& rows, Terms terms, Target sums);

/// Writes an output of sums over the oracle's rows, and its bounds: those of SumBound.
void expect_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output = 0);

/// The greatest input so far if the trend is rising, else the least; with `as_columns`, where it first is.
void find_extremes(Oracle& oracle, Trend trend, Target target, bool as_columns = false);

/// Writes the input and the answer of a variant of primitives/ranges.hpp.
void expect_ranges(Oracle& oracle, Target::Keeps keeps);

}  // namespace rowbench::suite::oracle
