// How implementations that come from the user's files narrow a selection.
#pragma once

#include <vector>

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

std::vector<const Implementation*> from_files(const Primitive& primitive);

/// Whether those from files, `own`, are timed beside it: `tuned`, a peer, or `host` for one on the CPU.
bool is_rival(const Implementation& other, const std::vector<const Implementation*>& own);

/// Does nothing if the catalog has no implementation from a file. Throws InputError if a file offers none of
/// the workloads, lest the verdict on others pass for its own.
void keep_what_files_offer(std::vector<Workload>& workloads, const Catalog& catalog);

}  // namespace rowbench::suite
