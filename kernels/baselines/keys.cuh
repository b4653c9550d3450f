// The row number of each item, for algorithms that work by key.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <baselines/call.cuh>

namespace rowbench::baselines {

__device__ inline int row_of(const Rows& rows, int item) {
  return static_cast<int>(detail::partition_point(
      std::int64_t{0}, rows.count(), [&](std::int64_t row) { return rows.begin(row + 1) <= item; }));
}

struct StoreKey {
  Rows rows;
  int* keys;

  __device__ void operator()(int item) const { keys[item] = row_of(rows, item); }
};

/// For ragged rows, where a search for each item would cost more than reading its key.
const int* stored_keys(const CallArguments auto& call) {
  int* keys = call.template scratch<int>(item_count(call));
  for_each_index(item_count(call), call.stream, StoreKey{device_rows(call), keys});
  return keys;
}

/// One type for both kinds of rows, since a second would double the kernels that are compiled. The test is
/// the same for every thread.
struct KeyOf {
  const int* stored;
  unsigned columns;

  __host__ __device__ int operator()(unsigned item) const {
    return stored != nullptr ? stored[item] : static_cast<int>(item / columns);
  }
};

/// Returns `use(keys)`: index / row length for regular rows, and stored keys for ragged ones.
template <class Use>
Call with_keys(const CallArguments auto& call, Use use) {
  const Rows rows = device_rows(call);
  const KeyOf key{rows.ragged() ? stored_keys(call) : nullptr,
                  std::max(static_cast<unsigned>(rows.columns()), 1U)};
  return use(thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), key));
}

}  // namespace rowbench::baselines
