// The answers and bounds that more than one primitive needs.
#pragma once

#include "conformance/verify/fold.hpp"
#include "conformance/verify/formulas.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::oracle {

/// The terms of a sum: x, or where there is a y, their products.
struct Terms {
  View x, y;
};

/// Over whole rows.
void sum_rows(Device& device, const DeviceRows& rows, Terms terms, Target sums);

/// One output of the oracle's chunk, and its bounds: a scan, or the rows' totals.
void answer_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output = 0);
void bound_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output = 0);

/// The greatest input so far if the trend is rising, else the least, with NaN beyond either; with
/// `as_columns`, where it first is.
void find_extremes(Oracle& oracle, Trend trend, Target target, bool as_columns = false);

/// The product of the inputs so far.
void answer_products(Oracle& oracle);
void bound_products(Oracle& oracle);

/// log(sum(exp(x))) of the inputs so far, or of each row.
void answer_logsumexps(Oracle& oracle, Target::Keeps keeps);
void bound_logsumexps(Oracle& oracle, Target::Keeps keeps);

/// Gives the rows that a fold never visits their result.
void fill_empty_rows(Oracle& oracle, Target target, Constant value = {});

/// The mean and the variance of each row, as two outputs.
void answer_moments(Oracle& oracle);
void bound_moments(Oracle& oracle);

}  // namespace rowbench::suite::oracle
