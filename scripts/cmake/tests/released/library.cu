// Each call of docs/library.md. It is compiled and never run.
#include <rowbench/scan.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>
#include <rowbench/tuple_scan.cuh>

using namespace rowbench;

bool call_the_dense_primitives(double* x, double* y, std::int64_t* offsets, cudaStream_t stream) {
  const Rows regular{4, 5}, ragged{offsets, 4, 20};
  const auto pairs = thrust::make_zip_iterator(x, y);
  std::size_t bytes = 0;
  return inclusive_scan(x, y, regular, Minimum{}, Execution::measure_scratch(bytes)) ||
         exclusive_scan(x, y, ragged, 1.0, Times{}, {stream, y, bytes}) ||
         inclusive_tuple_scan(pairs, pairs, regular, Affine{}, stream) ||
         exclusive_tuple_scan(pairs, pairs, regular, cuda::std::tuple(0.0, 0.0), Fieldwise<Plus>{}) ||
         transform_reduce(x, y, regular, 0.0, Maximum{}, cuda::std::identity{}) ||
         reduce(x, y, regular, 0.0, Maximum{}) || argmax(x, offsets, regular) || logsumexp(x, y, ragged) ||
         transform(pairs, y, regular.items(), Plus{});
}

bool call_the_sparse_primitives(int* columns, double* values, SparseStatus* status,
                                SparseValidation* validation) {
  const SparseRows rows{Rows{columns, 1, 4}, columns, values};
  const SparseVector vector{columns, values, 4};
  const SparseBuffers buffers{columns, values, 8};
  return sparse_sum(rows, rows, columns, buffers, status, Plus{}) ||
         sparse_sum<Columns::repeating>(vector, vector, buffers, status) ||
         sparse_sum_count(rows, rows, columns, status) || sparse_sum_count(vector, vector, status) ||
         validate_sparse(rows, validation);
}
