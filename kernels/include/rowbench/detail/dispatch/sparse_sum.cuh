// Chooses a sparse sum's kernel by its columns and its size.
#pragma once

#include <functional>

#include <rowbench/detail/merge/merge_writers.cuh>

namespace rowbench::detail {

template <class Op>
inline constexpr bool subtracts = false;
template <class T>
inline constexpr bool subtracts<std::minus<T>> = true;
template <class T>
inline constexpr bool subtracts<cuda::std::minus<T>> = true;

template <class Function>
struct Negated {
  Function function;

  template <class T>
  __device__ auto operator()(const T& value) {
    return -detail::wrapping(detail::convert<T>(function(value)));
  }
};

/// Whether a writer's tiles would all run at once. Each entry and each row is a step of the merge.
template <class Writer>
bool fits_one_wave(const Rows& a, const Rows& b, const DeviceLimits& device) {
  const TileShape shape = Writer::needs.shape_on(device.architecture_of<merge_rows<MergeJob<Writer>>>());
  const std::int64_t steps = std::int64_t{device.sms} * shape.blocks_per_sm * shape.capacity();
  return a.valid() && b.valid() && a.items() <= steps && b.items() <= steps &&
         a.count() <= steps - a.items() - b.items();
}

template <Columns Order, class Index, class Value, class Op, class Functions>
cudaError_t sparse_sum(const SparseRows<Index, Value>& a, const SparseRows<Index, Value>& b,
                       ResultOffsets offsets, const SparseBuffers<Index, Value>& result, SparseStatus* status,
                       Op op, Functions functions, const Execution& execution) {
  const DeviceLimits device = DeviceLimits::current();
  const auto launch = [&]<class Writer>(std::type_identity<Writer>) {
    return detail::launch_merge(Writer{{a.values, b.values, result, {op}, functions}}, a.rows, a.columns,
                                b.rows, b.columns, offsets, status, execution, device);
  };
  if constexpr (Order == Columns::repeating) {
    return launch(std::type_identity<RepeatWriter<Index, Value, Op, Functions>>{});
  } else if constexpr (sizeof(Index) + sizeof(Value) > most_pair_bytes) {
    return launch(std::type_identity<PairWriter<Index, Value, Op, Functions, MergeKind::general>>{});
  } else {
    using Small = PairWriter<Index, Value, Op, Functions, MergeKind::few_pairs>;
    if (execution.covers_smaller || fits_one_wave<Small>(a.rows, b.rows, device)) {
      const cudaError_t error = launch(std::type_identity<Small>{});
      if (error != cudaSuccess || !execution.covers_smaller) return error;
    }
    return launch(std::type_identity<PairWriter<Index, Value, Op, Functions, MergeKind::pairs>>{});
  }
}

}  // namespace rowbench::detail
