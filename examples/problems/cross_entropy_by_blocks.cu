// A kernel for the problem in cross_entropy.py: a block to each row, which it reads once.
#include <cub/block/block_reduce.cuh>

#include <cfloat>

#include <rowbench/kernel.h>

namespace {

constexpr int threads = 256;

/// The sum of exp(logit - peak) over some logits, of which `peak` is the largest.
struct Exponentials {
  float peak, sum;
};

__device__ Exponentials merged(Exponentials a, Exponentials b) {
  const float peak = fmaxf(a.peak, b.peak);
  return {peak, a.sum * __expf(a.peak - peak) + b.sum * __expf(b.peak - peak)};
}

__global__ void losses_of_rows(const float* logits, const int64_t* labels, float* losses, int64_t classes) {
  const float* row = logits + blockIdx.x * classes;
  Exponentials own{-FLT_MAX, 0};
#pragma unroll 8
  for (int64_t i = threadIdx.x; i < classes; i += threads) own = merged(own, {row[i], 1});

  using Reduce = cub::BlockReduce<Exponentials, threads>;
  __shared__ Reduce::TempStorage storage;
  const Exponentials all = Reduce(storage).Reduce(own, [](auto a, auto b) { return merged(a, b); });
  if (threadIdx.x == 0) losses[blockIdx.x] = all.peak - row[labels[blockIdx.x]] + logf(all.sum);
}

}  // namespace

ROWBENCH_KERNEL int rowbench_cross_entropy_forward_f32(const rowbench_call* call) {
  const int64_t rows = call->sizes[0], classes = call->sizes[1];
  losses_of_rows<<<rows, threads, 0, call->stream>>>(static_cast<const float*>(call->inputs[0]),
                                                     static_cast<const int64_t*>(call->inputs[1]),
                                                     static_cast<float*>(call->outputs[0]), classes);
  return cudaGetLastError();
}
