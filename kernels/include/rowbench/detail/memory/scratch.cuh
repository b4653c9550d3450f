#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include <rowbench/detail/core/basics.hpp>
#include <rowbench/execution.cuh>

namespace rowbench::detail {

inline cudaError_t create_keeping_pool(int device, cudaMemPool_t& pool) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  std::uint64_t keep_everything = UINT64_MAX;
  // The first call may come during a graph capture, which would otherwise forbid this.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaError_t status = cudaMemPoolCreate(&pool, &properties);
  if (status == cudaSuccess)
    status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return status;
}

/// From the current device's pool. The default pool would give its memory back at every synchronisation.
inline cudaError_t allocate_pooled(void*& memory, std::size_t bytes, cudaStream_t stream) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  int device = 0;
  if (const cudaError_t status = cudaGetDevice(&device)) return status;
  std::unique_lock lock(mutex);
  cudaMemPool_t& pool = pools[device];
  if (pool == nullptr) {
    if (const cudaError_t status = create_keeping_pool(device, pool)) return status;
  }
  lock.unlock();
  return cudaMallocFromPoolAsync(&memory, bytes, pool, stream);
}

inline constexpr std::uintptr_t scratch_alignment = 128;

constexpr std::size_t with_room_to_align(std::size_t bytes) {
  return bytes == 0 ? 0 : bytes + scratch_alignment - 1;
}

/// Tells a caller who is measuring.
inline cudaError_t note_scratch(const Execution& execution, std::size_t bytes) {
  *execution.needed_bytes =
      greater(with_room_to_align(bytes), execution.covers_smaller ? *execution.needed_bytes : 0);
  return cudaSuccess;
}

/// Calls `enqueue(scratch)` with `bytes` of aligned scratch, or null for none, unless the caller is only
/// measuring.
template <class Enqueue>
cudaError_t with_scratch(const Execution& execution, std::size_t bytes, Enqueue enqueue) {
  if (execution.needed_bytes != nullptr) return note_scratch(execution, bytes);
  if (bytes == 0) return enqueue(nullptr);
  if (execution.has_scratch) {
    const auto address = reinterpret_cast<std::uintptr_t>(execution.scratch);
    if (address == 0 || execution.scratch_bytes < with_room_to_align(bytes)) return cudaErrorInvalidValue;
    return enqueue(reinterpret_cast<void*>(round_up(address, scratch_alignment)));
  }
  void* memory = nullptr;
  if (const cudaError_t status = allocate_pooled(memory, bytes, execution.stream)) return status;
  const cudaError_t enqueued = enqueue(memory), freed = cudaFreeAsync(memory, execution.stream);
  return enqueued != cudaSuccess ? enqueued : freed;
}

}  // namespace rowbench::detail
