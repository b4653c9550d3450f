// Turns a formula into a ClosedForm. A formula has `input(array, i, columns)` and `output(array, i,
// columns)`, which give whole numbers whose sums are exact in f32.
#pragma once

#include "conformance/device/cuda.cuh"
#include "conformance/model/primitive.hpp"
#include "conformance/primitives/shapes.hpp"
#include "conformance/verify/view.hpp"

namespace rowbench::suite {

/// 0 to 1023, depending on all 64 bits of `i`, so that a wrapped index shows.
__device__ inline std::int64_t noise(std::int64_t i, int stream) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(i) * 0x9e3779b97f4a7c15 * (2 * stream + 1) >>
                                   54);
}

/// Writes an input or, given `first_wrong`, compares an output.
template <class Formula>
__global__ void apply_formula(oracle::View array, int index, std::int64_t columns,
                              unsigned long long* first_wrong) {
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < array.last; i += gridDim.x * blockDim.x) {
    const std::int64_t value =
        first_wrong ? Formula::output(index, i, columns) : Formula::input(index, i, columns);
    if (first_wrong == nullptr) {
      array.holds_floats() ? array.set_real(i, value) : array.set_integer(i, value);
    } else if (array.holds_floats() ? array.real(i) != value : array.integer(i) != value) {
      atomicMin(first_wrong, i);
    }
  }
}

template <class Formula>
ClosedForm closed_form_of(std::vector<std::string> shapes = shapes_past_32_bits()) {
  const auto fill = [](void* array, Type type, std::int64_t count, int index, std::int64_t columns,
                       Stream stream) {
    apply_formula<Formula><<<4096, 256, 0, stream>>>({array, type, 1, 0, count}, index, columns, nullptr);
  };
  const auto verify = [](const void* array, Type type, std::int64_t count, int index, std::int64_t columns,
                         Stream stream) {
    Owned<unsigned long long*, cudaFree> first_wrong;
    std::int64_t wrong = -1;
    require(cudaMalloc(first_wrong.receive(), sizeof wrong), "allocating GPU memory");
    require(cudaMemsetAsync(first_wrong, 0xff, sizeof wrong, stream));
    apply_formula<Formula><<<4096, 256, 0, stream>>>({const_cast<void*>(array), type, 1, 0, count}, index,
                                                     columns, first_wrong);
    require(cudaGetLastError(), "a launch");
    require(cudaMemcpyAsync(&wrong, first_wrong, sizeof wrong, cudaMemcpyDefault, stream));
    require(cudaStreamSynchronize(stream), "work on the GPU");
    if (wrong >= 0)
      throw WrongResult("closed form: element " + std::to_string(wrong) + " of output " +
                        std::to_string(index));
  };
  return {std::move(shapes), fill, verify};
}

}  // namespace rowbench::suite
