// Reports in the forms that other tools read. docs/export.md describes each.
#pragma once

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

struct PrometheusOptions {
  bool summary = false;                    ///< Leaves out the series of single cases.
  const analysis::Fleet* fleet = nullptr;  ///< Adds its findings.
  std::string fleet_name;                  ///< Keeps them apart from those of another export.
};

/// Prometheus's text format, for at most one report of each device and suite. Throws InputError if two
/// labels' keys would get the same name.
std::string export_prometheus(std::span<const Report> reports, const PrometheusOptions& options);

inline std::string export_csv(const Report& report) { return export_csv({&report, 1}); }
inline std::string export_markdown(const Report& report) { return export_markdown({&report, 1}); }
inline std::string export_github(const Report& report) { return export_github({&report, 1}); }
inline std::string export_bencher(const Report& report) { return export_bencher({&report, 1}); }
inline std::string export_prometheus(const Report& report) { return export_prometheus({&report, 1}, {}); }

}  // namespace rowbench::suite
