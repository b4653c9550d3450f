#pragma once

#include <rowbench/detail/schedule/row_validation.cuh>
#include <rowbench/sparse_types.hpp>

namespace rowbench::detail {

template <class Index>
__global__ void find_bad_columns(Rows rows, const Index* columns, SparseValidation* validation) {
  const std::int64_t sound_rows =
      validation->bad_offsets_row < 0 ? rows.count() : validation->bad_offsets_row;
  if (sound_rows == 0) return;
  const std::int64_t i = rows.begin(0) + std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x + 1;
  if (i >= rows.begin(sound_rows) || columns[i - 1] < columns[i]) return;
  const std::int64_t row =
      partition_point(std::int64_t{0}, sound_rows, [&](std::int64_t r) { return rows.begin(r + 1) <= i; });
  if (i > rows.begin(row))
    note_first(columns[i - 1] == columns[i] ? validation->repeating_row : validation->unsorted_row, row);
}

template <class Index>
cudaError_t validate(const Rows& rows, const Index* columns, OffsetCoverage coverage,
                     SparseValidation* validation, cudaStream_t stream) {
  if (!rows.valid() || validation == nullptr) return cudaErrorInvalidValue;
  if (const cudaError_t status = cudaMemsetAsync(validation, 0xff, sizeof *validation, stream)) return status;
  if (const cudaError_t status =
          detail::validate_offsets(rows, coverage, &validation->bad_offsets_row, stream))
    return status;
  return detail::launch(find_bad_columns<Index>,
                        {ceil_div(rows.items(), validation_threads), validation_threads, stream}, rows,
                        columns, validation);
}

}  // namespace rowbench::detail
