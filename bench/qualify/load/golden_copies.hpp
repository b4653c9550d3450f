// Finding the right bits of each job, on a GPU that may be wrong.
#pragma once

#include <deque>

#include "bench/qualify/load/fault_log.hpp"

namespace rowbench::suite::load {

/// Has each SM alone run every primitive, against answers from the CPU. Then returns the jobs that fill a
/// slot, with golden copies that the oracle has checked in the arena's first slots. It needs two more slots
/// after those, and leaves the rest of the memory free.
std::deque<Job> make_golden_jobs(Rig& rig, const Arena& arena, const Catalog& catalog,
                                 const LoadOptions& options, Evidence& evidence);

}  // namespace rowbench::suite::load
