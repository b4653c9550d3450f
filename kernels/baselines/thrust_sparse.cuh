#pragma once

#include <thrust/merge.h>
#include <thrust/reduce.h>

#include <memory>
#include <vector>

#include <baselines/keys.cuh>
#include <baselines/sparse_task.cuh>
#include <baselines/thrust_policy.cuh>

namespace rowbench::baselines {

/// The usual recipe for two sparse vectors, with room for the merged entries.
template <class Key, class T>
class MergeAndReduce {
 public:
  struct Entries {
    const Key* keys;
    const T* values;
    int count;
  };

  MergeAndReduce(const CallArguments auto& call, int room)
      : keys_(call.template scratch<Key>(room)), values_(call.template scratch<T>(room)) {}

  /// Returns the result's count.
  template <class Policy>
  int operator()(Policy policy, Entries a, Entries b, Key* keys, T* values) const {
    const int merged = a.count + b.count;
    if (merged == 0) return 0;
    thrust::merge_by_key(policy, a.keys, a.keys + a.count, b.keys, b.keys + b.count, a.values, b.values,
                         keys_, values_);
    return static_cast<int>(
        thrust::reduce_by_key(policy, keys_, keys_ + merged, values_, keys, values).first - keys);
  }

 private:
  Key* keys_;
  T* values_;
};

/// The recipe on each row in turn.
template <class T, class A>
Call looped_sparse_sum(const SparseTask<T, A>& task) {
  const MergeAndReduce<int, T> add(task.a.call, task.items());
  const auto offsets = std::make_shared<std::vector<int>>(row_count(task.a.call) + 1);
  const auto row_of_operand = [](const auto& operand, int row) {
    const std::int64_t begin = begin_on_host(operand.call, row), end = begin_on_host(operand.call, row + 1);
    return typename MergeAndReduce<int, T>::Entries{operand.columns + begin, operand.values + begin,
                                                    static_cast<int>(end - begin)};
  };
  Call prepared = thrust_route(task.a.call, [=](auto policy) {
    for (int row = 0, at = 0; row < row_count(task.a.call); ++row) {
      at += add(policy, row_of_operand(task.a, row), row_of_operand(task.b, row), task.columns + at,
                task.values + at);
      (*offsets)[row + 1] = at;
    }
  });
  prepared.finish = [=](cudaStream_t stream) {
    require(cudaMemcpyAsync(task.offsets, offsets->data(), offsets->size() * sizeof(int), cudaMemcpyDefault,
                            stream));
  };
  return prepared;
}

/// The row in the high half, and the column in the low.
using EntryKey = std::int64_t;

struct StoreEntryKey {
  Rows rows;
  const int* columns;
  EntryKey* keys;

  __device__ void operator()(int i) const {
    keys[i] = EntryKey{row_of(rows, i)} << 32 | static_cast<unsigned>(columns[i]);
  }
};

struct SplitEntryKeys {
  const EntryKey* keys;
  int count, rows;
  int *offsets, *columns;

  __device__ void operator()(int i) const {
    if (i < count) columns[i] = static_cast<int>(keys[i]);
    if (i <= rows) offsets[i] = detail::partition_point(0, count, [&](int at) { return keys[at] >> 32 < i; });
  }
};

/// The recipe on a whole batch, through keys that are made, and split again, untimed. One row needs no such
/// keys.
template <class T, class A>
Call thrust_sparse_sum(const SparseTask<T, A>& task) {
  const auto& call = task.a.call;
  if (row_count(call) == 1) return looped_sparse_sum(task);
  const auto keyed = [&](const auto& operand) {
    EntryKey* keys = call.template scratch<EntryKey>(item_count(operand.call));
    for_each_index(item_count(operand.call), call.stream,
                   StoreEntryKey{device_rows(operand.call), operand.columns, keys});
    return typename MergeAndReduce<EntryKey, T>::Entries{keys, operand.values, item_count(operand.call)};
  };
  const MergeAndReduce<EntryKey, T> add(call, task.items());
  EntryKey* keys = call.template scratch<EntryKey>(task.items());
  const auto count = std::make_shared<int>();
  Call prepared = thrust_route(call, [=, a = keyed(task.a), b = keyed(task.b)](auto policy) {
    *count = add(policy, a, b, keys, task.values);
  });
  prepared.finish = [=, rows = row_count(call)](cudaStream_t stream) {
    for_each_index(std::max(*count, rows + 1), stream,
                   SplitEntryKeys{keys, *count, rows, task.offsets, task.columns});
  };
  return prepared;
}

}  // namespace rowbench::baselines
