// The library's side of a primitive whose variants are ScanTasks.
#pragma once

#include "conformance/primitives/gpu.cuh"

namespace rowbench::suite {

/// `for_each_task` is as in scan_routes.cuh. The two calls take the arguments of the library's scans.
template <class ForEachTask, class Inclusive, class Exclusive>
void add_tuned_scans(Primitive& primitive, ForEachTask for_each_task, Inclusive inclusive,
                     Exclusive exclusive) {
  Implementation& tuned = implement_tuned(primitive);
  for_each_task([&](const char* variant, auto coverage, auto task_of) {
    tuned.provide(variant, coverage.tuned, [=](auto tag, const Arguments& a) {
      return library_call(a, [=, task = task_of(tag, a), rows = device_rows(a)](const Execution& execution) {
        if constexpr (decltype(task)::inclusive) {
          return inclusive(task.in, task.out, rows, task.op, execution);
        } else {
          return exclusive(task.in, task.out, rows, task.init, task.op, execution);
        }
      });
    });
  });
}

}  // namespace rowbench::suite
