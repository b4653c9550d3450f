// Welford's method on short stretches, which are merged by halves.
#include <math.h>

#include <rowbench/kernel.h>

typedef struct Moments {
  int64_t count;
  float mean, squares;
} Moments;

static Moments moments_of(const float* x, int64_t count) {
  Moments all = {count, 0, 0};
  if (count > 16) {
    const int64_t half = count / 2;
    const Moments left = moments_of(x, half), right = moments_of(x + half, count - half);
    const float step = right.mean - left.mean;
    const int64_t pairs = left.count * right.count;
    all.mean = left.mean + step * ((float)right.count / (float)count);
    all.squares = left.squares + right.squares + step * step * ((float)pairs / (float)count);
    return all;
  }
  for (int64_t i = 0; i < count; ++i) {
    const float step = x[i] - all.mean;
    all.mean += step / (float)(i + 1);
    all.squares += step * (x[i] - all.mean);
  }
  return all;
}

ROWBENCH_KERNEL int rowbench_transform_reduce_mean_variance_f32(const rowbench_call* call) {
  float *means = call->outputs[0], *variances = call->outputs[1];
  for (int64_t row = 0; row < call->rows; ++row) {
    const int64_t begin = rowbench_row_begin(call, row);
    const int64_t count = rowbench_row_begin(call, row + 1) - begin;
    const Moments all = moments_of((const float*)call->inputs[0] + begin, count);
    means[row] = count == 0 ? NAN : all.mean;
    variances[row] = all.squares / (float)count;
  }
  return 0;
}
