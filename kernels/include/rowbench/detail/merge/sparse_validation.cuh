#pragma once

#include <cuda/atomic>

#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/sparse_types.hpp>

namespace rowbench::detail {

/// An unsigned atomicMin, for which the initial -1 is the largest value.
__device__ inline void note_first(std::int64_t& first, std::int64_t row) {
  cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(reinterpret_cast<std::uint64_t&>(first))
      .fetch_min(row, cuda::memory_order_relaxed);
}

template <class Validation>
__global__ void find_bad_offsets(Rows rows, Validation* validation) {
  const std::int64_t row = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows.count()) return;
  const std::int64_t begin = rows.begin(row), end = rows.begin(row + 1);
  const bool misses_an_end = (row == 0 && begin != 0) || (row == rows.count() - 1 && end != rows.items());
  if (end < begin || end > rows.items() || misses_an_end) note_first(validation->bad_offsets_row, row);
}

template <class Index>
__global__ void find_bad_columns(Rows rows, const Index* columns, SparseValidation* validation) {
  const std::int64_t sound_rows =
      validation->bad_offsets_row < 0 ? rows.count() : validation->bad_offsets_row;
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x + 1;
  if (sound_rows == 0 || i >= rows.begin(sound_rows) || columns[i - 1] < columns[i]) return;
  const std::int64_t row =
      partition_point(std::int64_t{0}, sound_rows, [&](std::int64_t r) { return rows.begin(r + 1) <= i; });
  if (i > rows.begin(row))
    note_first(columns[i - 1] == columns[i] ? validation->repeating_row : validation->unsorted_row, row);
}

template <class Index>
cudaError_t validate(const Rows& rows, const Index* columns, SparseValidation* validation,
                     cudaStream_t stream) {
  constexpr std::int64_t threads = 256;
  if (!rows.valid() || validation == nullptr) return cudaErrorInvalidValue;
  if (const cudaError_t status = cudaMemsetAsync(validation, 0xff, sizeof *validation, stream)) return status;
  if (const cudaError_t status =
          detail::launch(find_bad_offsets<SparseValidation>,
                         {ceil_div(rows.count(), threads), threads, stream}, rows, validation)) {
    return status;
  }
  return detail::launch(find_bad_columns<Index>, {ceil_div(rows.items(), threads), threads, stream}, rows,
                        columns, validation);
}

}  // namespace rowbench::detail
