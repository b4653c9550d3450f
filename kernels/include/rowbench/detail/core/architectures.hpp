// What an SM of each architecture has room for. An architecture is a compute capability, as 86 for 8.6.
#pragma once

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::detail {

struct SmRoom {
  int threads;
  int shared_kib;
  int all_tiles_kib;  ///< What is left of that for the items of tiles.
  int tile_kib;       ///< For one tile's. Three blocks or more must fit, so that some load while others wait.
};

/// The sizes for less than 228 KiB are those that did best on an H100 held to so much.
ROWBENCH_HOST_DEVICE constexpr SmRoom room_on(int architecture) {
  // clang-format off
  switch (architecture) {
    case 75:                     return {1024,  64,  56, 18};
    case 80:                     return {2048, 164, 153, 38};
    case 87:                     return {1536, 164, 153, 38};
    case 90: case 100: case 103: return {2048, 228, 215, 42};
    case 101: case 110:          return {1536, 228, 215, 42};
    default:                     return {1536, 100,  91, 30};  // 86, 88, 89, 120 and 121
  }
  // clang-format on
}

inline constexpr int hopper = 90;

/// That which this pass of the compiler is for. The host's pass cannot know which code a GPU will run, and
/// launches ask `DeviceLimits::architecture_of`.
#if defined(ROWBENCH_STAND_IN)
constexpr int compiled_architecture = ROWBENCH_STAND_IN;
#elif defined(__CUDA_ARCH__)
constexpr int compiled_architecture = __CUDA_ARCH__ / 10;
#else
constexpr int compiled_architecture = hopper;
#endif

}  // namespace rowbench::detail
