// What the baselines share. Each one is prepared untimed, with its keys and its scratch, and gives a Call.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <concepts>
#include <stdexcept>
#include <string>

#include <baselines/call.hpp>
#include <rowbench/rows.hpp>

namespace rowbench::baselines {

/// Baselines count rows and items in 32 bits, which is their fastest form.
inline constexpr std::int64_t size_limit = INT32_MAX - (1 << 20);

/// What a baseline needs of the suite's `Arguments`: the rows, device memory, and a stream for preparing.
template <class A>
concept CallArguments = requires(const A& call, std::int64_t row) {
  { device_rows(call) } -> std::same_as<Rows>;
  { begin_on_host(call, row) } -> std::same_as<std::int64_t>;
  { call.template scratch<int>(1) } -> std::same_as<int*>;
  { call.allocate(1) } -> std::same_as<void*>;
  { call.stream } -> std::convertible_to<cudaStream_t>;
};

int row_count(const CallArguments auto& call) { return static_cast<int>(device_rows(call).count()); }
int item_count(const CallArguments auto& call) { return static_cast<int>(device_rows(call).items()); }

/// Of pitched rows, for the routes that are told where each row begins and ends.
int gap_after_rows(const CallArguments auto&) { return 0; }

inline void require(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("the call failed: ") + cudaGetErrorString(status));
}

template <class Function>
__global__ void for_each_index_kernel(int count, Function function) {
  if (const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count) function(static_cast<int>(i));
}

/// For untimed work.
template <class Function>
void for_each_index(int count, cudaStream_t stream, Function function) {
  for_each_index_kernel<<<count / 256 + 1, 256, 0, stream>>>(count, function);
  require(cudaGetLastError());
}

/// One CUB call, `run(scratch, bytes, stream)`.
template <class Cub>
Call cub_route(const CallArguments auto& call, Cub run) {
  std::size_t needed = 0;
  require(run(nullptr, needed, call.stream));
  return {[=, scratch = call.allocate(needed)](cudaStream_t stream) {
    std::size_t bytes = needed;
    require(run(scratch, bytes, stream));
  }};
}

/// One CUB call for each row, `run(scratch, bytes, stream, row, begin, length)`.
template <class Cub>
Call looped_cub_route(const CallArguments auto& call, Cub run) {
  std::size_t needed = 0;
  for (int row = 0; row < row_count(call); ++row) {
    std::size_t bytes = 0;
    require(run(nullptr, bytes, call.stream, row, 0,
                static_cast<int>(begin_on_host(call, row + 1) - begin_on_host(call, row))));
    needed = std::max(needed, bytes);
  }
  return {[=, scratch = call.allocate(needed)](cudaStream_t stream) {
    for (int row = 0; row < row_count(call); ++row) {
      std::size_t bytes = needed;
      const std::int64_t begin = begin_on_host(call, row);
      require(run(scratch, bytes, stream, row, begin + std::int64_t{row} * gap_after_rows(call),
                  static_cast<int>(begin_on_host(call, row + 1) - begin)));
    }
  }};
}

}  // namespace rowbench::baselines
