// rowbench run --kernel warp_sums.cu
#include <rowbench/kernel.h>

/// One warp for each row.
__global__ void warp_sums(const rowbench_call call) {
  const auto* x = static_cast<const float*>(call.inputs[0]);
  const int64_t row = blockIdx.x, end = rowbench_row_begin(&call, row + 1);
  double sum = 0;
  for (int64_t i = rowbench_row_begin(&call, row) + threadIdx.x; i < end; i += 32) sum += x[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) static_cast<float*>(call.outputs[0])[row] = static_cast<float>(sum);
}

ROWBENCH_KERNEL int rowbench_transform_reduce_sum_f32(const rowbench_call* call) {
  if (call->rows > 0) warp_sums<<<call->rows, 32, 0, call->stream>>>(*call);
  return cudaGetLastError();
}

ROWBENCH_KERNEL void rowbench_describe(rowbench_description* own) {
  own->reproducible = own->capturable = own->any_alignment = own->wide_offsets = true;
  own->size_limit = INT32_MAX;
}
