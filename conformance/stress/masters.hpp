// Finding the right bits of each job, on a GPU that may be wrong.
#pragma once

#include <deque>

#include "conformance/stress/inquest.hpp"

namespace rowbench::suite::stress {

/// Has each SM alone run every primitive, against answers from the CPU. Then returns the jobs that fill a
/// slot, with masters that the oracle has checked in the arena's first slots. It needs two more slots after
/// those, and leaves the rest of the memory free.
std::deque<Job> establish_jobs(Rig& rig, const Arena& arena, const Catalog& catalog,
                               const LoadOptions& options, Evidence& evidence);

}  // namespace rowbench::suite::stress
