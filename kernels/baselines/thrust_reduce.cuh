#pragma once

#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>

#include <baselines/keys.cuh>
#include <baselines/reduce_task.cuh>
#include <baselines/thrust_policy.cuh>

namespace rowbench::baselines {

template <class Task>
Call thrust_reduce_by_key(const CallArguments auto& call, Task task) {
  return scattered(call, task, [&](auto* totals) {
    return thrust_route(call, [=, keys = keys_of_one_type(call), items = item_count(call)](auto policy) {
      thrust::reduce_by_key(policy, keys, keys + items, task.terms, thrust::make_discard_iterator(), totals,
                            cuda::std::equal_to<>{}, task.op);
    });
  });
}

}  // namespace rowbench::baselines
