// Rounding errors that all go one way, as in a sum of equal items, outgrow a statistical bound. If an oracle
// `allows_drift`, these widen its bounds by what plain loops in the accumulator's type lose on its inputs.
#pragma once

#include "conformance/verify/folds.hpp"

namespace rowbench::suite::oracle {

void allow_drift_of_sums(Oracle& oracle, Terms terms, Target bounds);
void allow_drift_of_products(Oracle& oracle);
void allow_drift_of_logsumexps(Oracle& oracle, Target bounds);
void allow_drift_of_moments(Oracle& oracle);

}  // namespace rowbench::suite::oracle
