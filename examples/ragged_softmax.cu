// The softmax of each row of a ragged batch: one pass for each row's log-sum-exp, and one that applies it.
#include <thrust/device_vector.h>

#include <rowbench/transform_reduce.cuh>
#include <rowbench/transform_rows.cuh>

#include "example.cuh"

struct Normalise {
  const float* log_totals;

  __device__ float operator()(std::int64_t row, std::int64_t /*column*/, float x) const {
    return expf(x - log_totals[row]);
  }
};

int main() {
  require_gpu();
  thrust::device_vector<float> values{0, logf(3), 500, -7, -7, -7, -7};
  const thrust::device_vector<int> offsets{0, 2, 2, 3, 7};
  thrust::device_vector<float> log_totals(4);

  const rowbench::Rows rows{offsets.begin(), 4, 7};
  check(rowbench::logsumexp(values.begin(), log_totals.begin(), rows));
  check(rowbench::transform_rows(values.begin(), values.begin(), rows, Normalise{log_totals.data().get()}));

  bool right = true;
  int i = 0;
  for (const float expected : {0.25F, 0.75F, 1.0F, 0.25F, 0.25F, 0.25F, 0.25F})
    right &= fabsf(values[i++] - expected) < 1e-6F;
  return report(right);
}
