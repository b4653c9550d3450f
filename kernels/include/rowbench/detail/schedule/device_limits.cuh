// What the launches need to know of the current device. Each host thread remembers its latest answers.
#pragma once

#include <cuda_runtime.h>

#include <rowbench/detail/core/architectures.hpp>

namespace rowbench::detail {

struct DeviceLimits {
  int index = -1;
  int sms = 1;
  int l2_bytes = 0;
  bool cooperative = false;

  /// Without a usable device these are the least, so that sizes can still be checked and scratch measured.
  static DeviceLimits current() {
    thread_local DeviceLimits known;
    int index = 0;
    if (cudaGetDevice(&index) != cudaSuccess) return {};
    if (index != known.index) {
      const auto ask = [=](cudaDeviceAttr attribute, int value) {
        cudaDeviceGetAttribute(&value, attribute, index);
        return value;
      };
      known = {index, ask(cudaDevAttrMultiProcessorCount, 1), ask(cudaDevAttrL2CacheSize, 0),
               ask(cudaDevAttrCooperativeLaunch, 0) != 0};
    }
    return known;
  }

  /// That for which the code that this device runs was compiled. If CUDA cannot say it is 0, and the reason
  /// is the thread's last error.
  template <auto Kernel>
  int architecture_of() const {
    thread_local int known_index = -1, architecture = 0;
    if (index == known_index) return architecture;
    cudaFuncAttributes attributes;
    if (cudaFuncGetAttributes(&attributes, Kernel) != cudaSuccess) return 0;
#ifdef ROWBENCH_STAND_IN
    attributes.ptxVersion = compiled_architecture;
    const int percent = 100 * room_on(compiled_architecture).shared_kib / room_on(hopper).shared_kib;
    cudaFuncSetAttribute(Kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent);
#endif
    known_index = index;
    return architecture = attributes.ptxVersion;
  }

  /// How many blocks of a kernel run at once. `threads` must be the same each time.
  template <auto Kernel>
  int resident_blocks(int threads) const {
    thread_local int known_index = -1, per_sm = 0;
    if (index != known_index &&
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, Kernel, threads, 0) == cudaSuccess) {
      known_index = index;
    }
    return per_sm * sms;
  }
};

}  // namespace rowbench::detail
