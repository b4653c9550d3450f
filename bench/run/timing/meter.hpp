#pragma once

#include "bench/report/report.hpp"
#include "conformance/check/checker.hpp"

namespace rowbench::suite {

double gpu_ceiling_of(const Workload& workload, const Ceilings& ceilings);

/// What follows from the times of calls that each move so many bytes and items.
Measurement measurement_of(const Case& subject, const std::vector<double>& samples_ns, std::int64_t bytes,
                           std::int64_t items, double ceiling);

/// A user's case must pass all that `check` asks of it. Throws as the Checker does.
void check_before_timing(const Case& subject, Checker& checker);

/// Checks a case, and times it, on new values in each launch. It checks each launch
/// too. Throws as the Checker does, so a wrong case gives no figure. Without `samples`, their number suits
/// the case. A GPU's case can be timed `beside_a_copy` of its own size.
Measurement measure(const Case& subject, Checker& checker, const Ceilings& ceilings,
                    std::optional<int> samples = {}, bool beside_a_copy = false);

}  // namespace rowbench::suite
