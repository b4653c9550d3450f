// As much of the CUDA runtime as the library and its tests call. Work runs at once, unless it is captured.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include "device.hpp"

using Work = std::function<void()>;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): CUDA's
// names.
struct CUgraph_st : std::vector<Work> {};
struct CUgraphExec_st : std::vector<Work> {};
struct CUstream_st {
  CUgraph_st* capture = nullptr;
  cudaError_t capture_status = cudaSuccess;
};

namespace {

/// So few that small inputs reach every schedule.
constexpr std::array sms_of_gpu{3, 1, 12};
constexpr int blocks_per_sm = 2, l2_bytes = 1 << 20;

thread_local int current_gpu = 0;
thread_local cudaError_t last_error = cudaSuccess;
cudaError_t kernels_error = cudaSuccess;

bool is_capturing(cudaStream_t stream) { return stream != nullptr && stream->capture != nullptr; }

cudaError_t enqueue(cudaStream_t stream, const Work& work) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  is_capturing(stream) ? stream->capture->push_back(work) : work();
  return cudaSuccess;
}

template <class T>
cudaError_t give(T* result, std::type_identity_t<T> value) {
  *result = value;
  return cudaSuccess;
}

}  // namespace

cudaError_t rowbench::emulator::enqueue_kernel(const cudaLaunchConfig_t& config, Work kernel) {
  const Launch launch{
      config.gridDim.x, config.blockDim.x, static_cast<unsigned>(sms_of_gpu[current_gpu] * blocks_per_sm),
      config.numAttrs > 0 && config.attrs->id == cudaLaunchAttributeCooperative, std::move(kernel)};
  if (launch.cooperative && launch.blocks > launch.resident_blocks) {
    if (is_capturing(config.stream)) config.stream->capture_status = cudaErrorStreamCaptureInvalidated;
    return last_error = cudaErrorCooperativeLaunchTooLarge;
  }
  return enqueue(config.stream, [launch] { run(launch); });
}

void rowbench::detail::__assert_fail(const char* message, const char*, unsigned, const char*) {
  std::fprintf(stderr, "%s\n", message);
  kernels_error = cudaErrorAssert;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaDeviceSynchronize() { return kernels_error; }

cudaError_t cudaGetDeviceCount(int* count) { return give(count, sms_of_gpu.size()); }
cudaError_t cudaGetDevice(int* gpu) { return give(gpu, current_gpu); }
cudaError_t cudaSetDevice(int gpu) { return give(&current_gpu, gpu); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int gpu) {
  if (attribute == cudaDevAttrMultiProcessorCount) return give(value, sms_of_gpu[gpu]);
  if (attribute == cudaDevAttrL2CacheSize) return give(value, l2_bytes);
  return attribute == cudaDevAttrCooperativeLaunch ? give(value, 1) : cudaErrorNotSupported;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int, size_t,
                                                                   unsigned) {
  return give(blocks, blocks_per_sm);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) { return give(free, *total = 1 << 30); }
cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (posix_memalign(memory, 256, bytes) != 0) return last_error = cudaErrorMemoryAllocation;
  return cudaMemset(*memory, 0xa5, bytes);
}
cudaError_t cudaFree(void* memory) { return cudaFreeAsync(memory, nullptr); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t*, const cudaMemPoolProps*) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMallocFromPoolAsync(void** memory, size_t bytes, cudaMemPool_t, cudaStream_t) {
  return cudaMalloc(memory, bytes);
}
/// A graph keeps the memory for as long as it lives.
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  return enqueue(stream, [owner = std::shared_ptr<void>(memory, std::free)] {});
}
cudaError_t cudaMemset(void* memory, int value, size_t bytes) {
  return cudaMemsetAsync(memory, value, bytes, nullptr);
}
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return enqueue(stream, [=] { std::memset(memory, value, bytes); });
}
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  return bytes == 0 ? cudaSuccess : enqueue(nullptr, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return give(stream, new CUstream_st);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return delete stream, cudaSuccess; }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return give(status, is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  return give(&stream->capture, new CUgraph_st);
}
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = std::exchange(stream->capture, nullptr);
  if (stream->capture_status != cudaSuccess) delete std::exchange(*graph, nullptr);
  return std::exchange(stream->capture_status, cudaSuccess);
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long) {
  return give(executable, new CUgraphExec_st{*graph});
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  for (const Work& work : *executable) enqueue(stream, work);
  return cudaSuccess;
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return delete graph, cudaSuccess; }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return delete executable, cudaSuccess; }
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
