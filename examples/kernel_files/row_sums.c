// rowbench check --kernel row_sums.c
#include <rowbench/kernel.h>

ROWBENCH_KERNEL int rowbench_transform_reduce_sum_f32(const rowbench_call* call) {
  const float* x = call->inputs[0];
  float* sums = call->outputs[0];
#pragma omp parallel for
  for (int64_t row = 0; row < call->rows; ++row) {
    const int64_t end = rowbench_row_begin(call, row + 1);
    double sum = 0;
    for (int64_t i = rowbench_row_begin(call, row); i < end; ++i) sum += x[i];
    sums[row] = (float)sum;
  }
  return 0;
}
