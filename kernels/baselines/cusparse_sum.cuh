#pragma once

#include <baselines/cusparse_library.cuh>
#include <baselines/sparse_task.cuh>

namespace rowbench::baselines {

struct NoteWidth {
  const int* columns;
  int* width;

  __device__ void operator()(int i) const {
    if (columns[i] >= *width) atomicMax(width, columns[i] + 1);
  }
};

/// One more than the largest column.
template <class T, class A>
int width_of(const SparseTask<T, A>& task) {
  const auto& call = task.a.call;
  int width = 1, *on_device = call.template scratch<int>(1);
  require(cudaMemcpyAsync(on_device, &width, sizeof width, cudaMemcpyDefault, call.stream));
  for_each_index(item_count(task.a.call), call.stream, NoteWidth{task.a.columns, on_device});
  for_each_index(item_count(task.b.call), call.stream, NoteWidth{task.b.columns, on_device});
  require(cudaMemcpyAsync(&width, on_device, sizeof width, cudaMemcpyDefault, call.stream));
  require(cudaStreamSynchronize(call.stream));
  return width;
}

/// csrgeam2, both its phases, for float and double. Columns must be strictly increasing, and less than 2^31
/// - 1.
template <class T, class A>
Call cusparse_sum(const SparseTask<T, A>& task) {
  const auto& call = task.a.call;
  if (task.items() == 0) {  // There is no matrix to give cuSPARSE.
    return {[=](cudaStream_t stream) {
      require(cudaMemsetAsync(task.offsets, 0, (row_count(call) + 1) * sizeof(int), stream));
    }};
  }
  const int rows = row_count(call), width = width_of(task), a_count = item_count(task.a.call),
            b_count = item_count(task.b.call);
  const auto* a_offsets = static_cast<const int*>(device_rows(task.a.call).offsets().data());
  const auto* b_offsets = static_cast<const int*>(device_rows(task.b.call).offsets().data());
  static constexpr T host_one = 1;
  T* one = call.template scratch<T>(1);
  require(cudaMemcpyAsync(one, &host_one, sizeof(T), cudaMemcpyDefault, call.stream));

  const auto run = [=](auto for_float, auto for_double, cudaStream_t stream, auto* last) {
    const Cusparse& library = Cusparse::on(stream);
    const auto function = library.*std::get<std::is_same_v<T, double>>(std::pair(for_float, for_double));
    require(function(library.handle, rows, width, one, library.general, a_count, task.a.values, a_offsets,
                     task.a.columns, one, library.general, b_count, task.b.values, b_offsets, task.b.columns,
                     library.general, task.values, task.offsets, task.columns, last));
  };
  std::size_t bytes = 0;
  run(&Cusparse::size_for_float, &Cusparse::size_for_double, call.stream, &bytes);
  return {[=, scratch = call.allocate(bytes), count = call.template scratch<int>(1)](cudaStream_t stream) {
    const Cusparse& library = Cusparse::on(stream);
    require(library.count(library.handle, rows, width, library.general, a_count, a_offsets, task.a.columns,
                          library.general, b_count, b_offsets, task.b.columns, library.general, task.offsets,
                          count, scratch));
    run(&Cusparse::add_float, &Cusparse::add_double, stream, scratch);
  }};
}

}  // namespace rowbench::baselines
