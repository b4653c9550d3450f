// G[t] = r[t] + gamma G[t + 1] for a [time, environments] array: a reverse scan down its columns.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cmath>

#include <rowbench/scan.cuh>

#include "example.cuh"

int main() {
  require_gpu();
  constexpr int steps = 2000, environments = 300;
  thrust::host_vector<float> discount(steps * environments), reward(discount.size());
  for (std::size_t i = 0; i < discount.size(); ++i) {
    discount[i] = i % 97 == 0 ? 0 : 0.9F;  // An episode's last step takes nothing from the next.
    reward[i] = std::sin(0.01F * i);
  }
  const thrust::device_vector<float> gamma = discount, r = reward;
  thrust::device_vector<float> returns(r.size());

  check(rowbench::reverse_inclusive_scan(
      thrust::make_zip_iterator(gamma.begin(), r.begin()),
      thrust::make_zip_iterator(thrust::make_discard_iterator(), returns.begin()),
      rowbench::Axis{1, steps, environments}, rowbench::Affine{}));

  const thrust::host_vector<float> result = returns;
  bool right = true;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const float next = i + environments < result.size() ? result[i + environments] : 0;
    right = right && std::fabs(reward[i] + discount[i] * next - result[i]) < 1e-4;
  }
  return report(right);
}
