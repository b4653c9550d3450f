// The loops that inputs, answers, bounds and comparisons are written in. They are kernels on a GPU, and
// threads on the CPU. With a toolkit, the build compiles the sources that use them as CUDA.
#pragma once

#include <stdexcept>

#include "conformance/device/device.hpp"
#include "conformance/verify/rows.hpp"

#ifdef __CUDACC__
#include "conformance/device/cuda.cuh"
#endif

namespace rowbench::suite::oracle {

#ifdef __CUDACC__
template <class Work>
__global__ void work_on_each(std::int64_t first, std::int64_t last, Work work) {
  const std::int64_t i = first + std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < last) work(i);
}
#endif

/// Calls `work(i)` for each i from `first` up to `last`, in any order. `work` may point only into the
/// device's memory, and `cost` says how many items one call handles.
template <class Work>
void for_each_index(Device& device, std::int64_t first, std::int64_t last, Work work, int cost = 1) {
  if (first >= last) return;
  if (!device.is_gpu()) {
    return on_all_cores(last - first, (1 << 14) / cost, [&](std::int64_t begin, std::int64_t end) {
      const Work own = work;  // No store can alias a local copy, so its fields stay in registers.
      for (std::int64_t i = first + begin; i < first + end; ++i) own(i);
    });
  }
#ifdef __CUDACC__
  constexpr int threads = 256;
  const auto blocks = static_cast<unsigned>((last - first - 1) / threads + 1);
  work_on_each<<<blocks, threads, 0, device.stream()>>>(first, last, work);
  require(cudaGetLastError(), "launching the oracle");
#else
  throw std::logic_error("a source of the oracle was not compiled as CUDA");
#endif
}

template <class Work>
void for_each_index(Device& device, std::int64_t count, Work work) {
  for_each_index(device, 0, count, work);
}

/// The items of a chunk, in strips that one thread walks.
struct Strips {
  DeviceRows rows;
  int length;

  ROWBENCH_ANYWHERE std::int64_t count() const {
    return (rows.last_item - rows.first_item + length - 1) / length;
  }
  ROWBENCH_ANYWHERE std::int64_t begin(std::int64_t strip) const {
    const std::int64_t item = rows.first_item + strip * length;
    return item < rows.last_item ? item : rows.last_item;
  }
};

template <class Work>
struct VisitStrip {
  Strips strips;
  Work work;

  ROWBENCH_ANYWHERE void operator()(std::int64_t strip) const {
    const std::int64_t last = strips.begin(strip + 1) - 1;
    for (Place place = strips.rows.place_of(strips.begin(strip));; place = strips.rows.after(place)) {
      work(place);
      if (place.item == last) return;
    }
  }
};

/// Calls `work(place)` for each item of the chunk.
template <class Work>
void for_each_place(Device& device, const DeviceRows& rows, Work work) {
  const Strips strips{rows, device.is_gpu() ? 2 : 1024};
  for_each_index(device, 0, strips.count(), VisitStrip<Work>{strips, work}, strips.length);
}

template <class Test>
struct NoteLeast {
  unsigned long long* least;
  unsigned long long base;
  Test test;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    if (!test(i)) return;
#ifdef __CUDA_ARCH__
    if (base + i < *least) atomicMin(least, base + i);
#else
    auto seen = __atomic_load_n(least, __ATOMIC_RELAXED);
    while (base + i < seen &&
           !__atomic_compare_exchange_n(least, &seen, base + i, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
  }
};

}  // namespace rowbench::suite::oracle
