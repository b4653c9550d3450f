// A running maximum and a scaled sum, updated once for each block.
#include <math.h>

#include <rowbench/kernel.h>

enum { block = 128 };

ROWBENCH_KERNEL int rowbench_transform_reduce_logsumexp_f32(const rowbench_call* call) {
  const float* x = call->inputs[0];
  float* out = call->outputs[0];
  for (int64_t row = 0; row < call->rows; ++row) {
    const int64_t end = rowbench_row_begin(call, row + 1);
    float largest = -INFINITY;
    float sum = 0;
    for (int64_t first = rowbench_row_begin(call, row); first < end; first += block) {
      const int64_t last = first + block < end ? first + block : end;
      float next = largest;
      for (int64_t i = first; i < last; ++i) next = isnan(x[i]) || x[i] > next ? x[i] : next;
      if (isfinite(next)) {
        float part = 0;
        for (int64_t i = first; i < last; ++i) part += expf(x[i] - next);
        sum = sum * expf(largest - next) + part;
      }
      largest = next;
    }
    out[row] = isfinite(largest) ? largest + logf(sum) : largest;
  }
  return 0;
}
