#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace rowbench {

/// Where a call runs, and where its scratch comes from. A stream converts to it.
///
/// Every call is asynchronous on that stream, can be captured in a CUDA graph, and may be made from several
/// host threads at once. It returns cudaErrorInvalidValue for invalid Rows or too little scratch, and
/// otherwise what CUDA returns.
struct Execution {
  /// Scratch comes from a stream-ordered pool of the library's own, which keeps its memory. A GPU without
  /// memory pools, as some vGPUs are, gives cudaErrorNotSupported, and needs the caller's.
  Execution(cudaStream_t on = nullptr) : stream(on) {}

  /// Scratch is the caller's: device memory of any alignment and contents, in use until the call's work is
  /// done.
  Execution(cudaStream_t on, void* memory, std::size_t bytes)
      : stream(on), scratch(memory), scratch_bytes(bytes), has_scratch(true) {}

  /// Runs nothing: the call only stores how much scratch it needs, which may be none.
  static Execution measure_scratch(std::size_t& bytes) {
    Execution execution;
    execution.needed_bytes = &bytes;
    return execution;
  }

  /// As that, but the amount is enough for every call of the same types on no more rows and no more items,
  /// regular or ragged. Given to several calls, it ends with the most that any needs.
  static Execution measure_scratch_up_to(std::size_t& bytes) {
    Execution execution = measure_scratch(bytes = 0);
    execution.covers_smaller = true;
    return execution;
  }

  cudaStream_t stream;
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;
  bool has_scratch = false;
  std::size_t* needed_bytes = nullptr;
  bool covers_smaller = false;
};

}  // namespace rowbench
