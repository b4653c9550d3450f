#include <rowbench/detail/core/failure.cuh>
#include <rowbench/detail/schedule/launch.cuh>

#include "conformance/primitives/on_gpu.cuh"
#include "python/native/offset_check.hpp"

namespace rowbench::suite::python {
namespace {

constexpr int threads = 256, per_thread = 8;

__global__ void assert_offsets(Rows rows) {
  const std::int64_t first = std::int64_t{blockIdx.x} * threads * per_thread + threadIdx.x;
  bool is_bad = first == 0 && (rows.begin(0) != 0 || rows.begin(rows.count()) != rows.items());
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    const std::int64_t row = first + k * threads;
    if (row < rows.count()) is_bad |= rows.offsets()[row + 1] < rows.offsets()[row];
  }
  if (__syncthreads_or(is_bad) && threadIdx.x == 0)
    detail::fail("offsets must run from 0 to the number of items, and never decrease");
}

}  // namespace

void assert_offsets_on_gpu(const RowsArgument& rows, Stream stream) {
  const Rows all = device_rows({.operands = {rows}});
  require(detail::launch(assert_offsets, {all.count() / (threads * per_thread) + 1, threads, stream}, all));
}

}  // namespace rowbench::suite::python
