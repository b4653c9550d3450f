// The two loops that all of the oracle is written in. They are kernels on a GPU and plain loops on the CPU,
// where the tests run them. With a toolkit, the build compiles the sources that use them as CUDA.
#pragma once

#include <optional>
#include <stdexcept>

#include "conformance/device/device.hpp"
#include "conformance/model/anywhere.hpp"

#ifdef __CUDACC__
#include "conformance/device/cuda.cuh"
#endif

namespace rowbench::suite::oracle {

#ifdef __CUDACC__
template <class Work>
__global__ void work_on_each(std::int64_t count, Work work) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) work(i);
}
#endif

/// Calls `work(i)` for each i below `count`, in any order. `work` may point only into the device's memory.
template <class Work>
void for_each_index(Device& device, std::int64_t count, Work work) {
  if (device.stream() == nullptr) {
    // Backwards, so that work which counts on the usual order fails in the tests as well.
    for (std::int64_t i = count - 1; i >= 0; --i) work(i);
    return;
  }
#ifdef __CUDACC__
  constexpr int threads = 256;
  work_on_each<<<static_cast<unsigned>(count / threads + 1), threads, 0, device.stream()>>>(count, work);
  require(cudaGetLastError(), "launching the oracle");
#else
  throw std::logic_error("a source of the oracle was not compiled as CUDA");
#endif
}

template <class Test>
struct NoteLeast {
  unsigned long long* least;
  Test test;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    const auto index = static_cast<unsigned long long>(i);
    if (!test(i) || *least <= index) return;
#ifdef __CUDA_ARCH__
    atomicMin(least, index);
#else
    *least = index;
#endif
  }
};

/// The least i below `count` for which `test(i)` holds. Waits for the device.
template <class Test>
std::optional<std::int64_t> find_index(Device& device, std::int64_t count, Test test) {
  const Array least = device.allocate_array(Type::i64, 1);
  device.fill(least.bytes(), std::byte{0xff});
  for_each_index(device, count, NoteLeast<Test>{least.data<unsigned long long>(), test});
  const std::int64_t found = *device.fetch(Type::i64, least.bytes()).data<std::int64_t>();
  return found < 0 ? std::nullopt : std::optional(found);
}

}  // namespace rowbench::suite::oracle
