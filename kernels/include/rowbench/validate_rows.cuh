#pragma once

#include <rowbench/detail/schedule/row_validation.cuh>
#include <rowbench/rows.hpp>

namespace rowbench {

/// Examines offsets, whatever they hold, which the dense calls take on trust. It writes to device memory the
/// first row whose offsets decrease or leave the array, or -1. Here `rows.items()` must be the array's
/// length.
[[nodiscard]] inline cudaError_t validate_rows(const Rows& rows, std::int64_t* first_bad_row,
                                               cudaStream_t stream = nullptr,
                                               OffsetCoverage coverage = OffsetCoverage::slice) {
  if (!rows.valid() || first_bad_row == nullptr) return cudaErrorInvalidValue;
  if (const cudaError_t status = cudaMemsetAsync(first_bad_row, 0xff, sizeof *first_bad_row, stream))
    return status;
  return detail::validate_offsets(rows, coverage, first_bad_row, stream);
}

}  // namespace rowbench
