// h = a h + b, in tiles that cross the rows: a scan by doubling in each, and a carry between them.
#include <rowbench/kernel.h>

enum { tile = 32 };

typedef struct Step {
  float a, b;
  int restarts;
} Step;

static Step then(Step earlier, Step later) {
  if (later.restarts) return later;
  const Step both = {earlier.a * later.a, earlier.b * later.a + later.b, earlier.restarts};
  return both;
}

ROWBENCH_KERNEL int rowbench_tuple_scan_inclusive_affine_soa_f32(const rowbench_call* call) {
  const float *a = call->inputs[0], *b = call->inputs[1];
  float *products = call->outputs[0], *h = call->outputs[1];
  Step carry = {1, 0, 0};
  int64_t row = 0;
  for (int64_t first = 0; first < call->items; first += tile) {
    const int64_t count = call->items - first < tile ? call->items - first : tile;
    Step steps[tile];
    for (int64_t i = 0; i < count; ++i) {
      while (rowbench_row_begin(call, row + 1) <= first + i) ++row;
      const Step own = {a[first + i], b[first + i], rowbench_row_begin(call, row) == first + i};
      steps[i] = own;
    }
    for (int64_t distance = 1; distance < count; distance *= 2) {
      for (int64_t i = count - 1; i >= distance; --i) steps[i] = then(steps[i - distance], steps[i]);
    }
    for (int64_t i = 0; i < count; ++i) {
      const Step whole = then(carry, steps[i]);
      products[first + i] = whole.a;
      h[first + i] = whole.b;
    }
    carry = then(carry, steps[count - 1]);
  }
  return 0;
}
