// Launching a kernel: plainly, early, or cooperatively.
#pragma once

#include <cuda_runtime.h>

#include <climits>
#include <cstdint>

namespace rowbench::detail {

struct Grid {
  std::int64_t blocks;
  int threads;
  cudaStream_t stream;
  bool cooperative = false;
  bool starts_early = false;  ///< See early_launch.cuh. It excludes `cooperative`.
};

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
  if (grid.blocks == 0) return cudaSuccess;
  if (grid.blocks >= INT_MAX) return cudaErrorInvalidValue;
  cudaLaunchAttribute manner{};
  manner.id =
      grid.cooperative ? cudaLaunchAttributeCooperative : cudaLaunchAttributeProgrammaticStreamSerialization;
  (grid.cooperative ? manner.val.cooperative : manner.val.programmaticStreamSerializationAllowed) = 1;
  const cudaLaunchConfig_t config{.gridDim = static_cast<unsigned>(grid.blocks),
                                  .blockDim = static_cast<unsigned>(grid.threads),
                                  .dynamicSmemBytes = 0,
                                  .stream = grid.stream,
                                  .attrs = &manner,
                                  .numAttrs = grid.cooperative || grid.starts_early ? 1U : 0U};
  return ::cudaLaunchKernelEx(&config, kernel, arguments...);
}

/// A refused launch would spoil a graph's capture, so there it is first tried in a capture of its own.
inline cudaError_t rehearse_if_capturing(cudaStream_t stream, auto launch_on) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaError_t status = cudaStreamIsCapturing(stream, &capture);
  if (status != cudaSuccess || capture != cudaStreamCaptureStatusActive) return status;
  cudaStream_t own = nullptr;
  if ((status = cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking)) != cudaSuccess) return status;
  if ((status = cudaStreamBeginCapture(own, cudaStreamCaptureModeRelaxed)) == cudaSuccess) {
    status = launch_on(own);
    if (cudaGraph_t graph = nullptr; cudaStreamEndCapture(own, &graph) == cudaSuccess)
      cudaGraphDestroy(graph);
  }
  cudaStreamDestroy(own);
  return status;
}

template <class... Parameters, class... Arguments>
cudaError_t launch_cooperatively(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
  const auto launch_on = [&](cudaStream_t stream) {
    return detail::launch(kernel, {grid.blocks, grid.threads, stream, true}, arguments...);
  };
  const cudaError_t status = detail::rehearse_if_capturing(grid.stream, launch_on);
  return status == cudaSuccess ? launch_on(grid.stream) : status;
}

/// Whether a cooperative launch was refused, as it is to a process with only a share of the device's SMs.
/// That error is then forgotten.
inline bool was_too_large(cudaError_t status) {
  if (status != cudaErrorCooperativeLaunchTooLarge) return false;
  cudaGetLastError();
  return true;
}

}  // namespace rowbench::detail
