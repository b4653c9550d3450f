#pragma once

#include <cuda/atomic>

#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/rows.hpp>

namespace rowbench::detail {

inline constexpr std::int64_t validation_threads = 256;

/// An unsigned atomicMin, for which the initial -1 is the largest value.
__device__ inline void note_first(std::int64_t& first, std::int64_t row) {
  cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(reinterpret_cast<std::uint64_t&>(first))
      .fetch_min(row, cuda::memory_order_relaxed);
}

/// A template only so that several translation units may include it.
template <class Row>
__global__ void find_bad_offsets(Rows rows, OffsetCoverage coverage, Row* first_bad_row) {
  const std::int64_t row = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows.count()) return;
  const std::int64_t begin = rows.begin(row), end = rows.begin(row + 1);
  const bool misses_an_end = (row == 0 && begin != 0) || (row == rows.count() - 1 && end != rows.items());
  if (begin < 0 || end < begin || end > rows.items() || (coverage == OffsetCoverage::whole && misses_an_end))
    note_first(*first_bad_row, row);
}

/// `first_bad_row` must hold -1.
template <class Row>
cudaError_t validate_offsets(const Rows& rows, OffsetCoverage coverage, Row* first_bad_row,
                             cudaStream_t stream) {
  return detail::launch(find_bad_offsets<Row>,
                        {ceil_div(rows.count(), validation_threads), validation_threads, stream}, rows,
                        coverage, first_bad_row);
}

}  // namespace rowbench::detail
