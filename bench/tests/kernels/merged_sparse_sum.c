// One merge of all the entries, ordered by row and column together.
#include <rowbench/kernel.h>

typedef struct Cursor {
  const rowbench_layout* layout;
  const int32_t* columns;
  const float* values;
  int64_t entry, row;
} Cursor;

static uint64_t key_of(Cursor* at, uint64_t width) {
  if (at->entry == at->layout->items) return UINT64_MAX;
  while (rowbench_layout_begin(at->layout, at->row + 1) <= at->entry) ++at->row;
  const uint64_t key = (uint64_t)at->row * width + (uint64_t)at->columns[at->entry];
  return key;
}

ROWBENCH_KERNEL int rowbench_sparse_sum_add_f32(const rowbench_call* call) {
  Cursor sides[2];
  uint64_t width = 1;
  for (int side = 0; side < 2; ++side) {
    sides[side] = (Cursor){&call->operands[side], call->inputs[2 * side], call->inputs[2 * side + 1], 0, 0};
    for (int64_t i = 0; i < call->operands[side].items; ++i) {
      const uint64_t column = (uint64_t)sides[side].columns[i];
      if (column >= width) width = column + 1;
    }
  }
  int32_t *offsets = call->outputs[0], *columns = call->outputs[1];
  float* values = call->outputs[2];
  int64_t row = 0;
  int32_t count = 0;
  for (;;) {
    const uint64_t left = key_of(&sides[0], width), right = key_of(&sides[1], width);
    const uint64_t key = left < right ? left : right;
    if (key == UINT64_MAX) break;
    const Cursor first = sides[left == key ? 0 : 1];
    while (row <= first.row) offsets[row++] = count;
    float sum = 0;
    for (int side = 0; side < 2; ++side) {
      while (key_of(&sides[side], width) == key) sum += sides[side].values[sides[side].entry++];
    }
    columns[count] = first.columns[first.entry];
    values[count++] = sum;
  }
  while (row <= call->rows) offsets[row++] = count;
  return 0;
}
