// In bf16, four items at a time.
#include <string.h>

#include <rowbench/kernel.h>

static float widened(uint16_t value) {
  const uint32_t bits = (uint32_t)value << 16;
  float wide = 0;
  memcpy(&wide, &bits, sizeof wide);
  return wide;
}

static uint16_t narrowed(float value) {
  if (value != value) return 0x7fc0;
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  bits += 0x7fff + (bits >> 16 & 1);
  return (uint16_t)(bits >> 16);
}

ROWBENCH_KERNEL int rowbench_transform_multiply_add_bf16(const rowbench_call* call) {
  const uint16_t *a = call->inputs[0], *b = call->inputs[1], *c = call->inputs[2];
  uint16_t* out = call->outputs[0];
  int64_t i = 0;
  for (; i + 4 <= call->items; i += 4) {
    float sums[4];
    for (int j = 0; j < 4; ++j) sums[j] = widened(a[i + j]) + widened(b[i + j]) * widened(c[i + j]);
    for (int j = 0; j < 4; ++j) out[i + j] = narrowed(sums[j]);
  }
  for (; i < call->items; ++i) out[i] = narrowed(widened(a[i]) + widened(b[i]) * widened(c[i]));
  return 0;
}
