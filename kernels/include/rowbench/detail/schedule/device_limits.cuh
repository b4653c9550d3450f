// What the launches need to know of the current device. Each host thread remembers its latest answers.
#pragma once

#include <cuda_runtime.h>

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

  /// How many blocks of a kernel run at once.
  template <auto Kernel, int Threads>
  int resident_blocks() const {
    thread_local int known_index = -1, per_sm = 0;
    if (index != known_index &&
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, Kernel, Threads, 0) == cudaSuccess) {
      known_index = index;
    }
    return per_sm * sms;
  }
};

}  // namespace rowbench::detail
