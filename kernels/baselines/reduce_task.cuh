#pragma once

#include <vector>

#include <baselines/call.cuh>

namespace rowbench::baselines {

/// For a total that is the result.
struct AsItIs {
  template <class Total>
  __device__ Total operator()(const Total& total, const Rows&, int) const {
    return total;
  }
};

/// Each row of `out` is `close(total, rows, row)`, where `op` is commutative and `identity` is its identity.
template <class Terms, class Out, class Total, class Op, class Close = AsItIs>
struct ReduceTask {
  Terms terms;
  Out* out;
  Total identity;
  Op op;
  Close close;

  /// The same, with `wrap(terms)`.
  auto through(auto wrap) const {
    return ReduceTask<decltype(wrap(terms)), Out, Total, Op, Close>{wrap(terms), out, identity, op, close};
  }
};
template <class Terms, class Out, class Total, class Op>
ReduceTask(Terms, Out*, Total, Op) -> ReduceTask<Terms, Out, Total, Op>;
template <class Terms, class Out, class Total, class Op, class Close>
ReduceTask(Terms, Out*, Total, Op, Close) -> ReduceTask<Terms, Out, Total, Op, Close>;

template <class Out, class Close>
struct WriteRow {
  Out* out;
  Close close;
  Rows rows;

  template <class Total>
  __device__ void operator()(std::int64_t row, const Total& total) const {
    out[row] = static_cast<Out>(close(total, rows, static_cast<int>(row)));
  }
};

template <class Task>
auto row_writer(const CallArguments auto& call, const Task& task) {
  return WriteRow<std::remove_pointer_t<decltype(task.out)>, decltype(task.close)>{task.out, task.close,
                                                                                   device_rows(call)};
}

template <class Total, class Write>
struct ScatterRow {
  const Total* totals;
  const int* places;  ///< For ragged rows: how many rows with items come before each.
  Total identity;
  Write write;

  __device__ void operator()(int row) const {
    const bool is_empty = write.rows.begin(row) == write.rows.begin(row + 1);
    write(row, is_empty ? identity : totals[places != nullptr ? places[row] : row]);
  }
};

const int* places_of_rows(const CallArguments auto& call) {
  if (!device_rows(call).ragged()) return nullptr;
  std::vector<int> places(row_count(call) + 1);
  for (int row = 0; row < row_count(call); ++row) {
    places[row + 1] = places[row] + (begin_on_host(call, row) < begin_on_host(call, row + 1) ? 1 : 0);
  }
  int* copy = call.template scratch<int>(places.size());
  require(cudaMemcpyAsync(copy, places.data(), places.size() * sizeof(int), cudaMemcpyDefault, call.stream));
  require(cudaStreamSynchronize(call.stream));
  return copy;
}

/// Reducing by key skips empty rows. This gives `prepare_for(totals)` a place for its totals, and scatters
/// them to their rows untimed.
template <class Task, class PrepareFor>
Call scattered(const CallArguments auto& call, const Task& task, PrepareFor prepare_for) {
  using Total = decltype(task.identity);
  Total* totals = call.template scratch<Total>(row_count(call));
  const ScatterRow<Total, decltype(row_writer(call, task))> scatter{totals, places_of_rows(call),
                                                                    task.identity, row_writer(call, task)};
  return {prepare_for(totals).launch,
          [=, rows = row_count(call)](cudaStream_t stream) { for_each_index(rows, stream, scatter); }};
}

}  // namespace rowbench::baselines
