// Under what conditions the two sides ran, so that a slow machine can be told from slow code.
#pragma once

#include "bench/report/origin.hpp"

namespace rowbench::suite::gate {

/// The runs of one build, a process each.
using Side = std::vector<Report>;

/// Throws InputError, naming two files, if the seeds differ, if the GPU models do and times are to be
/// compared, or if the candidate's runs are of several commits.
void require_comparable(const Side& base, const Side& candidate, bool across_devices);

/// How many commits the runs are of; at least 1.
std::size_t count_commits(const Side& side);

/// Of the GPU, the software and the host, and of each ceiling that moved by 1% or more.
std::vector<ChangedFact> changes_between(const Side& base, const Side& candidate);

}  // namespace rowbench::suite::gate
