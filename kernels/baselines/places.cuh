// Rows that are not adjacent, as the peers take them: through a permutation iterator.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <baselines/keys.cuh>

namespace rowbench::baselines {

/// Gives the place in memory of an item of regular rows, of which `inner` are interleaved in each slab.
struct Places {
  unsigned columns = 1, inner = 1, slab = 1;
  unsigned last = 0;            ///< If not 0, items are counted back from this one.
  const int* stored = nullptr;  ///< For ragged rows: the place of each item.

  __host__ __device__ int operator()(unsigned item) const {
    if (last != 0) item = last - item;
    if (stored != nullptr) return stored[item];
    const unsigned row = item / columns;
    return static_cast<int>(row / inner * slab + row % inner + item % columns * inner);
  }
};

/// `rows` are the columns of rows of vectors.
struct StorePlace {
  Rows rows;
  int inner;
  int* places;

  __device__ void operator()(int item) const {
    const int row = row_of(rows, item), lane = row % inner;
    places[item] = static_cast<int>(rows.begin(row - lane) + (item - rows.begin(row)) * inner + lane);
  }
};

template <class It>
auto permuted(It items, Places places) {
  return thrust::make_permutation_iterator(
      items, thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), places));
}

}  // namespace rowbench::baselines
