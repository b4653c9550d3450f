// Solves h[t] = a[t] h[t - 1] + b[t] for a batch of sequences.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cmath>

#include <rowbench/recurrence.cuh>

#include "example.cuh"

int main() {
  require_gpu();
  constexpr int sequences = 16, steps = 20000;
  thrust::host_vector<float> decay(sequences * steps), input(decay.size());
  for (std::size_t i = 0; i < decay.size(); ++i) {
    decay[i] = 0.5F + 0.05F * (i % 9);
    input[i] = std::sin(0.01F * i);
  }
  const thrust::device_vector<float> a = decay, b = input;
  thrust::device_vector<float> h(a.size());

  check(rowbench::recurrence(a.begin(), b.begin(), h.begin(), rowbench::Rows{sequences, steps}));

  const thrust::host_vector<float> result = h;
  bool right = true;
  double state = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    state = (i % steps == 0 ? 0 : decay[i] * state) + input[i];
    right = right && std::fabs(result[i] - state) < 1e-5;
  }
  return report(right);
}
