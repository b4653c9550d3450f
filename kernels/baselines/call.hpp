#pragma once

#include <functional>

struct CUstream_st;

namespace rowbench::baselines {

/// A cudaStream_t; null on the CPU.
using Stream = CUstream_st*;

/// A call that is ready to run, any number of times. The arguments that it was prepared from outlive it.
struct Call {
  std::function<void(Stream)> launch;  ///< The timed work.
  std::function<void(Stream)> finish;  ///< Optional: brings the results into the outputs.
  bool is_direct = false;              ///< Nothing was prepared.
};

}  // namespace rowbench::baselines
