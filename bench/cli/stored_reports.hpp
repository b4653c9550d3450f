// What `report` and `export` read: rowbench's reports, and the files of other Google Benchmark programs.
#pragma once

#include "bench/flags/flags.hpp"
#include "bench/survey/fleet.hpp"

namespace rowbench::suite {

/// A plain file becomes a report for which `survey::is_plain` holds. Throws InputError.
Report read_report_or_plain_file(const std::filesystem::path& file);

/// Names each file that was left out on standard error. If no report remains and `may_be_empty` is false, it
/// throws InputError with those causes.
void announce_left_out(const survey::Collection& collection, bool may_be_empty);

/// Declares --expect-host, --expect-gpus and --max-age.
void declare_fleet_expectations(Flags& flags, survey::FleetOptions& options);

}  // namespace rowbench::suite
