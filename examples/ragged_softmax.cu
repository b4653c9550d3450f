// The softmax of each row of a ragged batch, and then each row over its largest item. Each reads the rows
// once.
#include <thrust/device_vector.h>

#include <rowbench/normalize.cuh>

#include "example.cuh"

int main() {
  require_gpu();
  thrust::device_vector<float> values{0, logf(4), 500, -7, -7, -INFINITY, -7};
  const thrust::device_vector<int> offsets{0, 2, 2, 3, 7};
  const rowbench::Rows rows{offsets.begin(), 4, 7};

  check(rowbench::softmax(values.begin(), values.begin(), rows));
  check(rowbench::reduce_then_transform(values.begin(), values.begin(), rows, 0.0F, rowbench::Maximum{},
                                        cuda::std::identity{}, cuda::std::divides{}));

  bool right = true;
  int i = 0;
  for (const float expected : {0.25F, 1.0F, 1.0F, 1.0F, 1.0F, 0.0F, 1.0F})
    right &= fabsf(values[i++] - expected) < 1e-6F;
  return report(right);
}
