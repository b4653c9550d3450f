// What nvcc gives device code, for a C++ compiler. It is included before all else.
#pragma once

#include <cuda_runtime.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "scheduler.hpp"

namespace rowbench::emulator {

cudaError_t enqueue_kernel(const cudaLaunchConfig_t& config, std::function<void()> kernel);

/// The build rewrites each `__shared__` declaration to call this, with a type of its own.
template <class Holder>
Holder& shared() {
  static char key;
  return *static_cast<Holder*>(shared_memory(&key, sizeof(Holder), alignof(Holder)));
}

/// Other threads may come before it, and those that poll the address wake after it.
template <class T>
T update(T* address, auto change) {
  yield();
  note_store(address);
  return std::exchange(*address, change(*address));
}

}  // namespace rowbench::emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
#define ROWBENCH_EMULATED
#undef __grid_constant__
#define __grid_constant__
#undef __launch_bounds__
#define __launch_bounds__(...)

#define cudaLaunchKernelEx emulated_launch
template <class... Parameters>
cudaError_t emulated_launch(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                            const std::type_identity_t<Parameters>&... arguments) {
  return rowbench::emulator::enqueue_kernel(*config, [=] { kernel(arguments...); });
}

/// The emulated GPUs run code for Hopper, on its portable path.
template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*)(Parameters...)) {
  attributes->ptxVersion = 90;
  return cudaSuccess;
}

namespace rowbench::detail {
/// It hides the C library's, which would abort.
void __assert_fail(const char* message, const char*, unsigned, const char*);
}  // namespace rowbench::detail

inline void __syncthreads() { rowbench::emulator::block_barrier(); }
inline bool __syncthreads_or(bool vote) { return rowbench::emulator::block_barrier(vote); }
inline unsigned __ballot_sync(unsigned lanes, bool vote) { return rowbench::emulator::ballot(lanes, vote); }
inline bool __all_sync(unsigned lanes, bool vote) { return __ballot_sync(lanes, !vote) == 0; }
/// Any lane may run alone.
inline unsigned __activemask() { return 1U << threadIdx.x % 32; }
inline bool __any_sync(unsigned lanes, bool vote) {
  return lanes == __activemask() ? vote : !__all_sync(lanes, !vote);
}
inline void __syncwarp() { __ballot_sync(~0U, false); }
template <std::integral T>
T __shfl_sync(unsigned lanes, T value, unsigned source) {
  return std::bit_cast<T>(rowbench::emulator::shuffle(lanes, std::bit_cast<unsigned>(value), source));
}
template <std::integral T>
T __shfl_up_sync(unsigned lanes, T value, unsigned distance) {
  return __shfl_sync(lanes, value, threadIdx.x - (threadIdx.x % 32 >= distance ? distance : 0));
}

inline void __nanosleep(unsigned) { rowbench::emulator::yield(); }
inline void __threadfence() { rowbench::emulator::yield(); }
template <class T>
T atomicAdd(T* address, std::type_identity_t<T> term) {
  return rowbench::emulator::update(address, [=](T old) { return old + term; });
}
/// The library's are of shared memory, and nothing polls them.
inline void atomicOr(unsigned* address, unsigned bits) { *address |= bits; }

inline int __popc(unsigned mask) { return std::popcount(mask); }
inline int __clzll(std::uint64_t mask) { return std::countl_zero(mask); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) >> shift % 32;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned bytes = 0;
  for (int i = 0; i < 4; ++i)
    bytes |= ((std::uint64_t{high} << 32 | low) >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return bytes;
}
inline float __fdividef(float a, float b) { return a / b; }
#define __logf logf
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
