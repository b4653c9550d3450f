// The calls of the headline suite, whose kernels scripts/check-registers holds to register_budget.txt.
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>
#include <rowbench/tuple_scan.cuh>

namespace rowbench {

struct Square {
  __device__ float operator()(float x) const { return x * x; }
};

struct MultiplyAdd {
  __device__ float operator()(float a, float b, float c) const { return a * b + c; }
};

bool launch_all(const float* in, float* out, Rows rows, SparseRows<int, float> operand,
                SparseBuffers<int, float> sum) {
  using thrust::make_zip_iterator;
  return inclusive_scan(in, out, rows) ||
         inclusive_tuple_scan(make_zip_iterator(in, in), make_zip_iterator(out, out), rows) ||
         rowbench::transform_reduce(in, out, rows, 0.0F, Plus{}, Square{}) ||
         rowbench::transform(make_zip_iterator(in, in, in), out, rows.items(), MultiplyAdd{}) ||
         sparse_sum(operand, operand, {}, sum, nullptr);
}

}  // namespace rowbench
