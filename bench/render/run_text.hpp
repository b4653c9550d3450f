#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

/// The closing table: for each workload, the implementation of most interest beside the others.
/// Empty if nothing was measured.
std::string summary_table(const Report& report);

/// What was fitted to each curve, under a row of headings.
std::vector<std::vector<std::string>> profile_cells(const Profile& profile);
std::string profile_table(const Profile& profile);

/// What a table of hundreds of workloads hides: each primitive's lowest `tuned` cases, on regular and on
/// ragged rows, and every case in which a peer wins by over 3%. Empty if `tuned` was not measured.
std::string weak_spots(const Report& report);

}  // namespace rowbench::suite
