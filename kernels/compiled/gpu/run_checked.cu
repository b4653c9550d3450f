#include <compiled/parts.hpp>

#include <stdexcept>
#include <string>

#include <rowbench/detail/core/failure.cuh>
#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/execution.cuh>

namespace rowbench::compiled {
namespace {

constexpr int threads = 256, per_thread = 8;

__global__ void assert_offsets(Rows rows) {
  const std::int64_t first = std::int64_t{blockIdx.x} * threads * per_thread + threadIdx.x;
  bool is_bad = first == 0 && (rows.begin(0) != 0 || rows.begin(rows.count()) != rows.items());
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    const std::int64_t row = first + k * threads;
    if (row < rows.count()) is_bad |= rows.offsets()[row + 1] < rows.offsets()[row];
  }
  if (__syncthreads_or(is_bad) && threadIdx.x == 0)
    detail::fail("offsets must run from 0 to the number of items, and never decrease");
}

__global__ void assert_sorted(const SparseStatus* status) {
  if (status->unsorted) detail::fail("in a CUDA graph, a sparse sum's columns must rise within each row");
}

void require(int status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(static_cast<cudaError_t>(status)));
}

bool was_sorted(const SparseStatus* on_device, cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  require(cudaStreamIsCapturing(stream, &capture));
  SparseStatus status{};
  if (capture != cudaStreamCaptureStatusNone) {
    require(detail::launch(assert_sorted, {1, 1, stream}, on_device));
  } else {
    require(cudaMemcpyAsync(&status, on_device, sizeof status, cudaMemcpyDefault, stream));
    require(cudaStreamSynchronize(stream));
  }
  return !status.unsorted;
}

}  // namespace

bool run_checked_on_gpu(const Kernel& kernel, Call call, cudaStream_t stream,
                        host::Callback<std::size_t, void*&> allocate) {
  for (const Rows& rows : {call.shape.rows, call.other_rows}) {
    if (rows.ragged())
      require(
          detail::launch(assert_offsets, {rows.count() / (threads * per_thread) + 1, threads, stream}, rows));
  }
  std::size_t bytes = 0;
  const Execution measuring = Execution::measure_scratch(bytes);
  require(kernel.run(call, &measuring));
  const std::size_t status_bytes = call.other_rows.ragged() ? sizeof(SparseStatus) : 0;
  void* memory = nullptr;
  if (status_bytes + bytes > 0) allocate(status_bytes + bytes, memory);
  call.status = static_cast<SparseStatus*>(memory);
  const Execution execution(stream, static_cast<std::byte*>(memory) + status_bytes, bytes);
  require(kernel.run(call, &execution));
  return status_bytes == 0 || was_sorted(call.status, stream);
}

}  // namespace rowbench::compiled
