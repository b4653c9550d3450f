#pragma once

#include "conformance/select/suites.hpp"

namespace rowbench::suite {

/// 1 GiB of input, made on the GPU. From the headline variant on f32 in aligned rows of 1000, one thing
/// varies at a time.
std::vector<SuiteEntry> sweep_entries(const Primitive& primitive);

}  // namespace rowbench::suite
