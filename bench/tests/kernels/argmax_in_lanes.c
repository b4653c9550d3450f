// Eight lanes compare ranks that rise with the values, and a tree joins them.
#include <string.h>

#include <rowbench/kernel.h>

enum { lanes = 8 };

typedef struct Best {
  uint32_t rank;
  int64_t column;
} Best;

/// NaNs are highest, and the two zeros tie.
static uint32_t rank_of(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  const uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude > 0x7f800000) return UINT32_MAX;
  return bits >> 31 ? 0x80000000 - magnitude : 0x80000000 + magnitude;
}

static Best better(Best a, Best b) {
  return b.rank > a.rank || (b.rank == a.rank && b.column < a.column) ? b : a;
}

ROWBENCH_KERNEL int rowbench_transform_reduce_argmax_f32(const rowbench_call* call) {
  for (int64_t row = 0; row < call->rows; ++row) {
    const int64_t begin = rowbench_row_begin(call, row);
    const int64_t count = rowbench_row_begin(call, row + 1) - begin;
    const float* x = (const float*)call->inputs[0] + begin;
    Best best[lanes];
    for (int lane = 0; lane < lanes; ++lane) best[lane] = (Best){0, -1};
    for (int64_t i = 0; i < count; ++i) best[i % lanes] = better(best[i % lanes], (Best){rank_of(x[i]), i});
    for (int half = lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane) best[lane] = better(best[lane], best[lane + half]);
    }
    ((int64_t*)call->outputs[0])[row] = best[0].column;
  }
  return 0;
}
