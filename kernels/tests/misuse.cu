// Each statement with a comment must get one message from the compiler, with those words in it. Errors hide
// warnings, so they are compiled apart.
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
  __device__ Explicit16 operator+(Explicit16) const;
};

cudaError_t results[10];

void slips(float* x, int* n, short* s, char* c, double* d, Explicit16* h, Wide* w, cudaStream_t stream,
           rowbench::SparseVector<int, Huge> a, rowbench::SparseBuffers<int, Huge> sum) {
  const rowbench::Rows rows{2, 5};
  cudaError_t* status = results;
#ifdef ERRORS
  *status++ = rowbench::inclusive_scan(x, x, rows, stream);     // the stream comes last
  *status++ = rowbench::reduce(x, x, rows, stream);             // the stream comes last
  *status++ = rowbench::inclusive_scan(x, x + 9, x);            // not (first, last
  *status++ = rowbench::exclusive_scan(n, n + 9, n, 0);         // not (first, last
  *status++ = rowbench::reduce(s, s + 9);                       // not (first, last
  *status++ = rowbench::transform(c, c + 9, c, 0);              // not (first, last
  *status++ = rowbench::transform_reduce(d, d + 9, 0, 0);       // not (first, last
  *status++ = rowbench::sparse_sum(a, a, sum, nullptr);         // too large for a sparse sum
  *status++ = rowbench::canonical::inclusive_scan(w, w, rows);  // too large for the canonical order
#else
  *status++ = rowbench::reduce(x, x, rows, 0);       // truncate each float
  *status++ = rowbench::inclusive_scan(h, h, rows);  // accumulates in 16 bits
#endif
}
