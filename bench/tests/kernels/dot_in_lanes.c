// Four running sums in f32, which drift.
#include <rowbench/kernel.h>

enum { lanes = 4 };

ROWBENCH_KERNEL int rowbench_transform_reduce_dot_f32(const rowbench_call* call) {
  const float *x = call->inputs[0], *y = call->inputs[1];
  for (int64_t row = 0; row < call->rows; ++row) {
    const int64_t end = rowbench_row_begin(call, row + 1);
    int64_t i = rowbench_row_begin(call, row);
    float sums[lanes] = {0};
    for (; i + lanes <= end; i += lanes) {
      for (int lane = 0; lane < lanes; ++lane) sums[lane] += x[i + lane] * y[i + lane];
    }
    float sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; i < end; ++i) sum += x[i] * y[i];
    ((float*)call->outputs[0])[row] = sum;
  }
  return 0;
}
