// Turns a formula into a ClosedForm. A formula has `input(array, i, columns)` and `output(array, i,
// columns)`, which give whole numbers whose sums are exact in f32.
#pragma once

#include "conformance/device/cuda.cuh"
#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

/// 0 to 1023, depending on all 64 bits of `i`, so that a wrapped index shows.
__device__ inline std::int64_t noise(std::int64_t i, int stream) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(i) * 0x9e3779b97f4a7c15 * (2 * stream + 1) >>
                                   54);
}

/// Where an index or a byte offset of four-byte items first overflows 32 bits, in one row and in many.
inline std::vector<std::string> shapes_past_32_bits() {
  return {"1x1073741825", "1x2147483647", "1x4294979641", "4294979641x1", "65537x65537"};
}

template <class Formula>
__global__ void fill_by_formula(void* array, Type type, std::int64_t count, int index, std::int64_t columns) {
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const std::int64_t value = Formula::input(index, i, columns);
    if (type == Type::f32) {
      static_cast<float*>(array)[i] = static_cast<float>(value);
    } else {
      static_cast<std::int32_t*>(array)[i] = static_cast<std::int32_t>(value);
    }
  }
}

__device__ inline double element(const void* array, Type type, std::int64_t i) {
  if (type == Type::f32) return static_cast<const float*>(array)[i];
  return static_cast<const std::int32_t*>(array)[i];
}

struct FirstWrong {
  unsigned long long index = ~0ULL;
  double expected, actual;
};

template <class Formula>
__global__ void find_wrong(const void* array, Type type, std::int64_t count, int index, std::int64_t columns,
                           FirstWrong* first) {
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (element(array, type, i) == static_cast<double>(Formula::output(index, i, columns))) continue;
    atomicMin(&first->index, i);
    return;
  }
}

template <class Formula>
__global__ void describe_wrong(const void* array, Type type, int index, std::int64_t columns,
                               FirstWrong* first) {
  if (first->index == FirstWrong{}.index) return;
  first->expected = static_cast<double>(Formula::output(index, first->index, columns));
  first->actual = element(array, type, first->index);
}

template <class Formula>
ClosedForm closed_form_of(std::vector<std::string> shapes = shapes_past_32_bits()) {
  constexpr int blocks = 4096, threads = 256;
  const auto fill = [](void* array, Type type, std::int64_t count, int index, std::int64_t columns,
                       Stream stream) {
    fill_by_formula<Formula><<<blocks, threads, 0, stream>>>(array, type, count, index, columns);
  };
  const auto verify = [](const void* array, Type type, std::int64_t count, int index, std::int64_t columns,
                         Stream stream) {
    Owned<void*, cudaFree> memory;
    require(cudaMalloc(memory.receive(), sizeof(FirstWrong)), "allocating GPU memory");
    auto* on_device = static_cast<FirstWrong*>(static_cast<void*>(memory));
    FirstWrong first{};
    require(cudaMemcpyAsync(on_device, &first, sizeof first, cudaMemcpyDefault, stream));
    find_wrong<Formula><<<blocks, threads, 0, stream>>>(array, type, count, index, columns, on_device);
    describe_wrong<Formula><<<1, 1, 0, stream>>>(array, type, index, columns, on_device);
    require(cudaGetLastError(), "a launch");
    require(cudaMemcpyAsync(&first, on_device, sizeof first, cudaMemcpyDefault, stream));
    require(cudaStreamSynchronize(stream), "work on the GPU");
    if (first.index == FirstWrong{}.index) return;
    throw WrongResult("element " + std::to_string(first.index) + ": expected " +
                      std::to_string(first.expected) + ", got " + std::to_string(first.actual));
  };
  return {std::move(shapes), fill, verify};
}

/// Each item is the step from one height to the next, so a prefix sum is a difference of heights.
struct TelescopingSums {
  __device__ static std::int64_t input(int array, std::int64_t i, std::int64_t) {
    return noise(i + 1, array) - noise(i, array);
  }
  __device__ static std::int64_t output(int array, std::int64_t i, std::int64_t columns) {
    return noise(i + 1, array) - noise(i - i % columns, array);
  }
};

}  // namespace rowbench::suite
