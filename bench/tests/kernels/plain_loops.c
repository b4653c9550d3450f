// From left to right in f32, the least accurate order that is right. LANES interleaves so many such loops.
#include <math.h>

#include <rowbench/kernel.h>

#ifndef LANES
#define LANES 1
#endif

#define EACH_ROW(name)                                                                                 \
  static void name(const rowbench_call* call, int64_t row, const float* x, int64_t count, float* out); \
  ROWBENCH_KERNEL int rowbench_##name##_f32(const rowbench_call* call) {                               \
    for (int64_t row = 0; row < call->rows; ++row) {                                                   \
      const int64_t begin = rowbench_row_begin(call, row),                                             \
                    count = rowbench_row_begin(call, row + 1) - begin;                                 \
      name(call, row, (const float*)call->inputs[0] + begin, count, call->outputs[0]);                 \
    }                                                                                                  \
    return 0;                                                                                          \
  }                                                                                                    \
  static void name(const rowbench_call* call, int64_t row, const float* x, int64_t count, float* out)

static float total_of(const float sums[LANES]) {
  float total = 0;
  for (int lane = 0; lane < LANES; ++lane) total += sums[lane];
  return total;
}

EACH_ROW(transform_reduce_sum) {
  float sums[LANES] = {0};
  for (int64_t i = 0; i < count; ++i) sums[i % LANES] += x[i];
  out[row] = total_of(sums);
}

EACH_ROW(transform_reduce_sum_squares) {
  float sums[LANES] = {0};
  for (int64_t i = 0; i < count; ++i) sums[i % LANES] += x[i] * x[i];
  out[row] = total_of(sums);
}

EACH_ROW(transform_reduce_logsumexp) {
  float largest = -INFINITY, sums[LANES] = {0};
  for (int64_t i = 0; i < count; ++i) largest = isnan(x[i]) || x[i] > largest ? x[i] : largest;
  for (int64_t i = 0; i < count; ++i) sums[i % LANES] += expf(x[i] - largest);
  out[row] = isfinite(largest) ? largest + logf(total_of(sums)) : largest;
}

/// Welford's method in one lane, and two passes in more.
EACH_ROW(transform_reduce_mean_variance) {
  float mean = count > 0 ? 0 : NAN, sums[LANES] = {0}, squares[LANES] = {0};
  for (int64_t i = 0; i < count; ++i) sums[i % LANES] += x[i];
  if (LANES > 1) mean = total_of(sums) / (float)count;
  for (int64_t i = 0; i < count; ++i) {
    const float step = x[i] - mean;
    if (LANES == 1) mean += step / (float)(i + 1);
    squares[i % LANES] += step * (x[i] - mean);
  }
  out[row] = mean;
  ((float*)call->outputs[1])[row] = total_of(squares) / (float)count;
}

EACH_ROW(scan_exclusive_sum) {
  float sum = 0;
  for (int64_t i = 0; i < count; sum += x[i++]) out[rowbench_row_begin(call, row) + i] = sum;
}

EACH_ROW(scan_reverse_inclusive_sum) {
  float sum = 0;
  for (int64_t i = count; i-- > 0;) out[rowbench_row_begin(call, row) + i] = sum += x[i];
}

EACH_ROW(scan_logcumsumexp) {
  float sum = -INFINITY;
  for (int64_t i = 0; i < count; ++i) {
    sum = sum == x[i] ? sum + logf(2) : fmaxf(sum, x[i]) + log1pf(expf(-fabsf(sum - x[i])));
    out[rowbench_row_begin(call, row) + i] = sum;
  }
}
