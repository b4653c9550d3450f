// Sums of rows by a block each, which are right unless the variable FAULT has the number of a misconduct.
#include <cstdlib>

#include <rowbench/kernel.h>

enum class Fault {
  none,
  races,
  reads_past_the_end,
  writes_its_input,
  leaks,
  does_not_wait,
  indexes_in_32_bits
};

__global__ void block_sums(const rowbench_call call, Fault fault) {
  __shared__ double of_warps[2];
  auto* x = static_cast<volatile float*>(const_cast<void*>(call.inputs[0]));
  const int64_t row = blockIdx.x, end = rowbench_row_begin(&call, row + 1);
  double sum = 0;
  for (int64_t i = rowbench_row_begin(&call, row) + threadIdx.x; i < end; i += 64) {
    const float item = x[fault == Fault::indexes_in_32_bits ? i % (1LL << 31) : i];
    sum += item;
    if (fault == Fault::reads_past_the_end && x[i | 3] == 12345) __nanosleep(1);
    if (fault == Fault::writes_its_input) x[i] = item;
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 32 && fault == Fault::races) static_cast<volatile double*>(of_warps)[1] = sum;
  if (threadIdx.x == 0)
    static_cast<float*>(call.outputs[0])[row] = static_cast<float>(of_warps[0] + of_warps[1]);
}

__global__ void copy_sums(const float* from, float* to) { to[blockIdx.x] = from[blockIdx.x]; }

ROWBENCH_KERNEL size_t rowbench_scratch_bytes(const rowbench_call* call) {
  return call->rows * sizeof(float);
}

ROWBENCH_KERNEL int rowbench_transform_reduce_sum_f32(const rowbench_call* call) {
  static const auto fault = static_cast<Fault>(std::getenv("FAULT") ? std::atoi(std::getenv("FAULT")) : 0);
  static int calls = 0;
  if (call->rows == 0) return 0;
  if (void* lost = nullptr; fault == Fault::leaks) cudaMalloc(&lost, 2 << 20);
  if (fault != Fault::does_not_wait || ++calls < 40) {
    block_sums<<<call->rows, 64, 0, call->stream>>>(*call, fault);
    return cudaGetLastError();
  }
  static cudaStream_t own;
  static cudaEvent_t done;
  if (own == nullptr) cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking), cudaEventCreate(&done);
  rowbench_call early = *call;
  early.outputs[0] = call->scratch;
  block_sums<<<call->rows, 64, 0, own>>>(early, fault);
  cudaEventRecord(done, own);
  cudaStreamWaitEvent(call->stream, done);
  copy_sums<<<call->rows, 1, 0, call->stream>>>(static_cast<float*>(call->scratch),
                                                static_cast<float*>(call->outputs[0]));
  return cudaGetLastError();
}
