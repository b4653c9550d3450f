// A fault that is written once, for one row, and runs on either processor: on a GPU, as a kernel with a
// thread for each row.
#pragma once

#include "conformance/faults/planter.hpp"
#include "conformance/verify/grid.hpp"

namespace rowbench::suite::planted {

/// One row of a dense variant, whose inputs and outputs of extent `items` begin at its first item.
template <class T = float>
struct Row {
  std::int64_t number, length;
  const T *x, *y;
  T *out, *second;
  void* totals;  ///< The whole first output.

  template <class Total = T>
  ROWBENCH_ANYWHERE Total& total() const {
    return static_cast<Total*>(totals)[number];
  }
};

template <class T, class Body>
struct OnRow {
  oracle::DeviceRows rows;
  const std::int32_t* offsets;
  Row<T> all;
  Body body;

  ROWBENCH_ANYWHERE void operator()(std::int64_t row) const {
    const std::int64_t begin = offsets != nullptr ? offsets[row] : rows.begin(row);
    const std::int64_t length = offsets != nullptr ? offsets[row + 1] - begin : rows.columns;
    body(Row<T>{row, length, all.x + begin, all.y + begin, all.out + begin, all.second + begin, all.totals});
  }
};

/// Calls `work(i)` for each i below `count`: as a kernel on the stream if `on_gpu`, and otherwise at once.
template <class Work>
void run_each(bool on_gpu, [[maybe_unused]] Stream stream, std::int64_t count, Work work) {
  for (std::int64_t i = 0; !on_gpu && i < count; ++i) work(i);
#ifdef __CUDACC__
  if (on_gpu) oracle::work_on_each<<<static_cast<unsigned>(count / 64 + 1), 64, 0, stream>>>(0, count, work);
#endif
}

template <class T = float, class Body>
void each_row(const Arguments& a, Stream stream, Body body) {
  const Row<T> all{0,
                   0,
                   a.input<T>(),
                   a.input<T>(a.inputs.size() - 1),
                   a.output<T>(),
                   a.output<T>(a.outputs.size() - 1),
                   a.outputs[0]};
  run_each(a.stream != nullptr, stream, a.rows().count(),
           OnRow<T, Body>{{a.rows().count(), a.rows().items(), a.rows().columns()},
                          static_cast<const std::int32_t*>(a.operands[0].offsets),
                          all,
                          body});
}

template <class T = float, class Body>
void each_row(const Planter::Launch& call, Body body) {
  each_row<T>(call.arguments, call.stream, body);
}

/// A right inclusive sum.
struct ScanRow {
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    double sum = 0;
    for (std::int64_t i = 0; i < row.length; ++i) row.out[i] = static_cast<float>(sum += row.x[i]);
  }
};

/// NaN if any item is.
ROWBENCH_ANYWHERE inline float largest_of(const Row<>& row, float largest = -HUGE_VALF) {
  for (std::int64_t i = 0; i < row.length; ++i)
    largest = std::isnan(row.x[i]) || row.x[i] > largest ? row.x[i] : largest;
  return largest;
}

}  // namespace rowbench::suite::planted
