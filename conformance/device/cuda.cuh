// What every CUDA source of the harness needs.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <memory>
#include <string>

#include "conformance/model/errors.hpp"
#include "conformance/model/type.hpp"

namespace rowbench::suite {

constexpr Type type_of(Tag<__half>) { return Type::f16; }
constexpr Type type_of(Tag<__nv_bfloat16>) { return Type::bf16; }

using AllGpuTypes = EightTypes::With<__half, __nv_bfloat16>;

/// Throws GpuError unless `status` is success.
inline void require(cudaError_t status, const char* what = "the call") {
  if (status == cudaSuccess) return;
  throw GpuError(std::string(what) + " failed: " + cudaGetErrorString(status) + " (" +
                 cudaGetErrorName(status) + ")");
}

/// Of the GPU that this process has opened.
inline int device_attribute(cudaDeviceAttr attribute) {
  int index = 0, value = 0;
  require(cudaGetDevice(&index), "asking for the GPU");
  require(cudaDeviceGetAttribute(&value, attribute, index), "reading the GPU's properties");
  return value;
}

/// Some vGPUs have none.
inline bool has_memory_pools() { return device_attribute(cudaDevAttrMemoryPoolsSupported) != 0; }

#ifdef __CUDACC__
/// In nanoseconds.
__device__ inline std::uint64_t global_time() {
  std::uint64_t nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}
#endif

/// Owns a CUDA handle, such as `Owned<cudaStream_t, cudaStreamDestroy>`.
template <class Handle, auto Destroy>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle_ != Handle{}) Destroy(handle_);
  }

  operator Handle() const { return handle_; }
  /// For the call that creates the handle.
  Handle* receive() { return &handle_; }

 private:
  Handle handle_{};
};

class Event : public Owned<cudaEvent_t, cudaEventDestroy> {
 public:
  Event() { require(cudaEventCreate(receive()), "creating an event"); }

  /// Both must have happened.
  double nanoseconds_to(const Event& later) const {
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, *this, later), "reading the stopwatch");
    return 1e6 * milliseconds;
  }
};

}  // namespace rowbench::suite
