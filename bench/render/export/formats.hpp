// Reports in the forms that other tools read. docs/export.md describes each.
#pragma once

#include <iosfwd>
#include <span>

#include "bench/report/report.hpp"

namespace rowbench::suite {

namespace analysis {
struct Fleet;
}

/// RFC 4180, with one row for each case.
std::string export_csv(std::span<const Report> reports);

/// For each report, a table for each primitive, with one row for each workload.
std::string export_markdown(std::span<const Report> reports);

/// For github-action-benchmark's `customSmallerIsBetter`. No two of the cases may have one name.
std::string export_github(std::span<const Report> reports);

/// Bencher Metric Format. No two of the cases may have one name.
std::string export_bencher(std::span<const Report> reports);

/// Prometheus's text format, for at most one report of each device and suite. A `summary` leaves out the
/// series of single cases. Throws InputError, before it writes, if two labels' keys would get the same name.
void export_prometheus(std::span<const Report> reports, bool summary, std::ostream& stream);
/// A fleet's findings. `name` keeps them apart from those of another export.
std::string export_prometheus(const analysis::Fleet& fleet, const std::string& name);

}  // namespace rowbench::suite
