// Three levels: items, blocks of 256, and groups of 4,096 blocks.
#include <rowbench/kernel.h>

enum { block = 256, group = 4096 };

ROWBENCH_KERNEL size_t rowbench_scratch_bytes(const rowbench_call* call) {
  return (size_t)(call->items / block + 2) * 2 * sizeof(float);
}

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

/// Scans each stretch of `length`, and leaves its total.
static int64_t scan_stretches(const float* in, float* out, int64_t count, int64_t length, float* totals) {
  int64_t stretches = 0;
  for (int64_t first = 0; first < count; first += length) {
    float sum = 0;
    for (int64_t i = first; i < least(first + length, count); ++i) {
      sum += in[i];
      out[i] = sum;
    }
    totals[stretches++] = sum;
  }
  return stretches;
}

static void add_carries(float* out, int64_t count, int64_t length, const float* totals) {
  for (int64_t i = length; i < count; ++i) out[i] += totals[i / length - 1];
}

ROWBENCH_KERNEL int rowbench_scan_inclusive_sum_f32(const rowbench_call* call) {
  for (int64_t row = 0; row < call->rows; ++row) {
    const int64_t begin = rowbench_row_begin(call, row);
    const int64_t count = rowbench_row_begin(call, row + 1) - begin;
    const float* in = (const float*)call->inputs[0] + begin;
    float* out = (float*)call->outputs[0] + begin;
    float* of_blocks = call->scratch;
    const int64_t blocks = scan_stretches(in, out, count, block, of_blocks);
    float* of_groups = of_blocks + blocks;
    const int64_t groups = scan_stretches(of_blocks, of_blocks, blocks, group, of_groups);
    for (int64_t i = 1; i < groups; ++i) of_groups[i] += of_groups[i - 1];
    add_carries(of_blocks, blocks, group, of_groups);
    add_carries(out, count, block, of_blocks);
  }
  return 0;
}
