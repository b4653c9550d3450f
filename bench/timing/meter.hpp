#pragma once

#include "bench/report/report.hpp"
#include "conformance/check/checker.hpp"

namespace rowbench::suite {

/// Checks a case, and times it on new values in each launch, each of which it checks too. Throws as the
/// Checker does, so a wrong case gives no figure. Without `samples`, their number suits the case. A GPU's
/// case can be timed `beside_a_copy` of its own size.
Measurement measure(const Case& subject, Checker& checker, const Ceilings& ceilings,
                    std::optional<int> samples = {}, bool beside_a_copy = false);

}  // namespace rowbench::suite
