#pragma once

#include <thrust/scan.h>

#include <baselines/keys.cuh>
#include <baselines/thrust_policy.cuh>

namespace rowbench::baselines {

template <class Task>
Call thrust_scan_by_key(const CallArguments auto& call, Task task) {
  return with_keys(call, [&](auto keys) {
    return thrust_route(call, [=, items = item_count(call)](auto policy) {
      const cuda::std::equal_to<> same;
      if constexpr (Task::inclusive) {
        thrust::inclusive_scan_by_key(policy, keys, keys + items, task.in, task.out, same, task.op);
      } else {
        thrust::exclusive_scan_by_key(policy, keys, keys + items, task.in, task.out, task.init, same,
                                      task.op);
      }
    });
  });
}

}  // namespace rowbench::baselines
