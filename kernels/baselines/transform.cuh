#pragma once

#include <cub/device/device_transform.cuh>
#include <thrust/for_each.h>
#include <thrust/iterator/zip_iterator.h>

#include <baselines/thrust_policy.cuh>

namespace rowbench::baselines {

/// `function` takes one value of each input, and returns what `out` holds.
template <class Ins, class Out, class Function>
struct TransformTask {
  Ins inputs;  ///< A tuple of pointers.
  Out out;
  Function function;
};
template <class Ins, class Out, class Function>
TransformTask(Ins, Out, Function) -> TransformTask<Ins, Out, Function>;

template <class Task>
void cub_transform_part(const Task& task, std::int64_t begin, std::int64_t length, cudaStream_t stream) {
  const auto inputs =
      cuda::std::apply([=](auto*... input) { return cuda::std::tuple(input + begin...); }, task.inputs);
  require(cub::DeviceTransform::Transform(inputs, task.out + begin, static_cast<int>(length), task.function,
                                          stream));
}

template <class Task>
Call cub_transform(const CallArguments auto& call, Task task) {
  return {[=, items = item_count(call)](cudaStream_t stream) { cub_transform_part(task, 0, items, stream); }};
}

template <class Task>
Call looped_transform(const CallArguments auto& call, Task task) {
  return {[=](cudaStream_t stream) {
    for (int row = 0; row < row_count(call); ++row) {
      cub_transform_part(task, begin_on_host(call, row),
                         begin_on_host(call, row + 1) - begin_on_host(call, row), stream);
    }
  }};
}

template <class Function>
struct AssignResult {
  Function function;

  template <class Tuple>
  __device__ void operator()(Tuple item) const {
    cuda::std::get<1>(item) = cuda::std::apply(function, cuda::std::get<0>(item));
  }
};

template <class Task>
Call thrust_for_each(const CallArguments auto& call, Task task) {
  const auto all = thrust::make_zip_iterator(thrust::make_zip_iterator(task.inputs), task.out);
  return thrust_route(call, [=, items = item_count(call)](auto policy) {
    thrust::for_each(policy, all, all + items, AssignResult<decltype(task.function)>{task.function});
  });
}

}  // namespace rowbench::baselines
