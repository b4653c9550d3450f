// Normalising as a reduction to a summary of each row, and then a transform of the items with their keys.
#pragma once

#include <cub/device/device_transform.cuh>

#include <baselines/cub_reduce.cuh>
#include <baselines/reduce_terms.cuh>

namespace rowbench::baselines {

/// `Kind` has the arithmetic of the library's own call, on floats. A second input is read at the same places.
template <class Kind>
struct NormalizeTask {
  using Total = decltype(Kind::init());

  Kind kind;
  float* out;
  const float *in, *second = nullptr;

  static constexpr bool has_second = std::is_invocable_v<Kind, float, float, Total>;

  struct TermAt {
    NormalizeTask task;
    __device__ Total operator()(int i) const {
      if constexpr (has_second) {
        return task.kind(task.in[i], task.second[i]);
      } else {
        return task.kind(task.in[i]);
      }
    }
  };
  struct Summarize {
    Kind kind;
    __device__ Total operator()(const Total& total, const Rows& rows, int row) const {
      return kind(total, rows.begin(row + 1) - rows.begin(row));
    }
  };
  struct Apply {
    Kind kind;
    const Total* summaries;
    template <class... Items>
    __device__ float operator()(int row, Items... items) const {
      return kind(items..., summaries[row]);
    }
  };

  auto reduction(Total* summaries, auto wrap) const {
    return ReduceTask{wrap(terms_by_index(TermAt{*this})), summaries, Kind::init(), typename Kind::Op{},
                      Summarize{kind}};
  }

  void transform(const Total* summaries, auto keys, auto wrap, std::int64_t begin, int count,
                 cudaStream_t stream) const {
    const auto run = [&](auto... inputs) {
      require(cub::DeviceTransform::Transform(cuda::std::tuple(keys, wrap(inputs) + begin...),
                                              wrap(out) + begin, count, Apply{kind, summaries}, stream));
    };
    if constexpr (has_second) {
      run(in, second);
    } else {
      run(in);
    }
  }
};

/// `reduce(call, task)` is a route of cub_reduce.cuh, and `wrap(iterator)` makes an array's rows adjacent.
template <class Task>
Call cub_normalize(const CallArguments auto& call, Task task, auto wrap, auto reduce) {
  auto* summaries = call.template scratch<typename Task::Total>(row_count(call));
  const Call first = reduce(call, task.reduction(summaries, wrap));
  return with_keys(call, [&](auto keys) -> Call {
    return {[=, items = item_count(call)](cudaStream_t stream) {
      first.launch(stream);
      if (first.finish) first.finish(stream);
      task.transform(summaries, keys, wrap, 0, items, stream);
    }};
  });
}

struct SameRow {
  int row;
  __host__ __device__ int operator()(int) const { return row; }
};

template <class Task>
Call looped_normalize(const CallArguments auto& call, Task task, auto wrap) {
  auto* summaries = call.template scratch<typename Task::Total>(row_count(call));
  return {[=, first = looped_reduce(call, task.reduction(summaries, wrap))](cudaStream_t stream) {
    first.launch(stream);
    for (int row = 0; row < row_count(call); ++row) {
      const std::int64_t begin = begin_on_host(call, row);
      task.transform(summaries, terms_by_index(SameRow{row}), wrap, begin,
                     static_cast<int>(begin_on_host(call, row + 1) - begin), stream);
    }
  }};
}

}  // namespace rowbench::baselines
