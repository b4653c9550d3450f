// Finds where each row of probabilities passes p. In the canonical order the sums are sorted, so a search is
// safe, and the CPU gets the same bits for a row taken alone.
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <rowbench/canonical.cuh>
#include <rowbench/host_canonical.hpp>

#include "example.cuh"

int main() {
  require_gpu();
  constexpr int batch = 8, vocabulary = 151936;
  std::vector<float> probabilities(batch * vocabulary), sums(probabilities.size()), alone(vocabulary);
  for (std::size_t i = 0; i < probabilities.size(); ++i)
    probabilities[i] = 0.08F / std::pow(1.0F + i % vocabulary, 1.0F + 0.001F * (i / vocabulary));
  thrust::device_vector<float> on_gpu = probabilities;

  check(
      rowbench::canonical::inclusive_scan(on_gpu.begin(), on_gpu.begin(), rowbench::Rows{batch, vocabulary}));

  thrust::copy(on_gpu.begin(), on_gpu.end(), sums.begin());
  bool right = true;
  for (int row = 0; row < batch; ++row) {
    const auto first = sums.begin() + row * vocabulary, last = first + vocabulary;
    rowbench::host_canonical::inclusive_scan(probabilities.begin() + row * vocabulary, alone.begin(),
                                             {1, vocabulary});
    right = right && std::is_sorted(first, last) && std::equal(first, last, alone.begin());
    std::printf("row %d keeps %td tokens\n", row, std::lower_bound(first, last, 0.9F) - first + 1);
  }
  return report(right);
}
