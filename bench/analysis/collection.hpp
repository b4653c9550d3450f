#pragma once

#include "bench/report/report_files.hpp"
#include "bench/util/dates.hpp"

namespace rowbench::suite::analysis {

/// The reports that one page is made from.
struct Collection {
  std::vector<Report> reports;        ///< Oldest first, after any without a date.
  std::vector<std::string> left_out;  ///< For each file that could not be read, its name and the cause.
};

struct CollectionOptions {
  std::function<Report(const std::filesystem::path&)> read = read_report;
  bool keep_samples = false;
  /// For a page that cannot show plain files beside reports: they are left out if there is any report.
  bool of_one_kind = false;
};

/// Reads the given files and the reports in the given folders. Throws InputError if a path does not exist.
Collection collect_reports(const std::vector<std::string>& files_or_folders,
                           const CollectionOptions& options = {});

/// Drops the earlier reports. Throws InputError if that is all of them.
void keep_since(Collection& collection, Instant start);

/// For each device and suite its latest report, oldest first.
std::vector<const Report*> latest_of_each_suite(const std::vector<Report>& oldest_first);

/// Where reports that differ in `source_of` have a case of the same name, puts "SOURCE: " before that name.
void keep_names_apart(std::vector<Report>& reports, std::string (*source_of)(const Report&));

/// Drops the timings and skips of other primitives. Throws InputError if no report has one of those named.
void keep_primitives(Collection& collection, const std::vector<std::string>& primitives);

}  // namespace rowbench::suite::analysis
