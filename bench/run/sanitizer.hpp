#pragma once

#include "bench/run/session.hpp"

namespace rowbench::suite {

/// Unless a case has failed, runs a few small cases of each kernel file for the GPU under compute-sanitizer's
/// memcheck and racecheck, and adds what they find to the failures. Returns a remark for the verdict if it
/// could not.
std::string sanitize_kernel_files(const std::vector<Case>& cases, const Session& session, Tally& tally);

}  // namespace rowbench::suite
