#pragma once

#include <cuda/std/cassert>

namespace rowbench::detail {

/// Fails as `assert` does, even under NDEBUG: the next synchronisation prints the message, and gives
/// cudaErrorAssert.
__device__ inline void fail(const char* message) { __assert_fail(message, "rowbench", 0, ""); }

}  // namespace rowbench::detail
