// Rows as the peers take them: the row number of each item as its key, or each row's offset.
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

struct ComputeKey {
  unsigned columns;

  __host__ __device__ int operator()(unsigned item) const { return static_cast<int>(item / columns); }
};

inline ComputeKey key_by_division(const Rows& rows) {
  return {std::max(static_cast<unsigned>(rows.columns()), 1U)};
}

auto computed_keys(const CallArguments auto& call) {
  return thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0),
                                         key_by_division(device_rows(call)));
}

/// Returns `use(keys)`: index / row length for regular rows, and stored keys for ragged ones.
template <class Use>
Call with_keys(const CallArguments auto& call, Use use) {
  if (device_rows(call).ragged()) return use(stored_keys(call));
  return use(computed_keys(call));
}

struct EitherKey {
  const int* stored;
  ComputeKey computed;

  __host__ __device__ int operator()(unsigned item) const {
    return stored != nullptr ? stored[item] : computed(item);
  }
};

/// The same keys through one type, which halves the kernels to compile. On an H100 that makes CUB's
/// algorithms 1 to 5% slower, and Thrust's reduction up to 11% faster, so only that uses it.
auto keys_of_one_type(const CallArguments auto& call) {
  const Rows rows = device_rows(call);
  return thrust::make_transform_iterator(
      thrust::counting_iterator<unsigned>(0),
      EitherKey{rows.ragged() ? stored_keys(call) : nullptr, key_by_division(rows)});
}

/// Computed for regular rows, and read for ragged ones.
struct OffsetOf {
  Rows rows;
  int gap = 0;
  int lag = 0;  ///< 1 for where the row before ends.

  __host__ __device__ int operator()(int row) const {
    return static_cast<int>(rows.begin(row)) + (row - lag) * gap;
  }
};

auto offsets_of(const CallArguments auto& call, int lag = 0) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(lag),
                                         OffsetOf{device_rows(call), gap_after_rows(call), lag});
}

auto ends_of(const CallArguments auto& call) { return offsets_of(call, 1); }

}  // namespace rowbench::baselines
