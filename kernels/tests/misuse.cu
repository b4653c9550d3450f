// Each statement with a comment must get one message from the compiler, with those words in it.
#include <thrust/host_vector.h>
#include <thrust/iterator/transform_iterator.h>

#include <rowbench/canonical.cuh>
#include <rowbench/scan.cuh>
#include <rowbench/sparse_sum.cuh>
#include <rowbench/transform.cuh>
#include <rowbench/transform_reduce.cuh>

struct Huge {
  int words[200];
  __device__ Huge operator+(const Huge& other) const { return other; }
};

struct Wide {
  int words[16];
  __device__ Wide operator+(const Wide& other) const { return other; }
};

struct Explicit16 {
  short bits;
  __device__ explicit Explicit16(float);
  __device__ operator float() const;
};

struct Add16 {
  __device__ Explicit16 operator()(Explicit16, Explicit16) const;
};

cudaError_t results[20];

void slips(float* x, int* n, short* s, char* c, double* d, Explicit16* h, Wide* w, cudaStream_t stream,
           rowbench::SparseVector<int, Huge> a, rowbench::SparseBuffers<int, Huge> sum) {
  const rowbench::Rows rows{2, 5};
  cudaError_t* status = results;
  std::vector<float> v(10);
  thrust::host_vector<float> t(10);
  std::vector<int> offsets(3);
  const cuda::std::identity f;
  const rowbench::Plus plus;
  *status++ = rowbench::inclusive_scan(x, x, rows, stream);        // the stream comes last
  *status++ = rowbench::reduce(x, x, rows, stream);                // the stream comes last
  *status++ = rowbench::inclusive_scan(x, x + 9, x);               // not (first, last
  *status++ = rowbench::exclusive_scan(n, n + 9, n, 0);            // not (first, last
  *status++ = rowbench::reduce(s, s + 9);                          // not (first, last
  *status++ = rowbench::transform(c, c + 9, c, 0);                 // not (first, last
  *status++ = rowbench::transform_reduce(d, d + 9, 0, 0);          // not (first, last
  *status++ = rowbench::sparse_sum(a, a, sum, nullptr);            // too large for a sparse sum
  *status++ = rowbench::canonical::inclusive_scan(w, w, rows);     // too large for the canonical order
  *status++ = rowbench::transform_reduce(x, x, rows, 0, plus, f);  // would truncate each term
  *status++ = rowbench::transform_reduce(d, d, rows, 0, plus, f);  // would truncate each term
  *status++ = rowbench::inclusive_scan(h, h, rows, Add16{});       // must take the accumulator
  *status++ = rowbench::inclusive_scan(v.begin(), x, rows);        // in host memory
  *status++ = rowbench::transform(x, t.begin(), 9, f);             // in host memory
  *status++ = rowbench::reduce(thrust::transform_iterator(v.cbegin(), f), x, rows, 0);  // in host memory
  *status++ = rowbench::inclusive_scan(x, x, {offsets.begin(), 2, 10});                 // in host memory
}
