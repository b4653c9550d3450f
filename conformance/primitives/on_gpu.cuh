// What GPU implementations share, built in or not.
#pragma once

#include <baselines/call.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/layouts.hpp>

#include "conformance/device/cuda.cuh"
#include "conformance/primitives/compiled.hpp"

namespace rowbench::suite {

inline std::int64_t begin_on_host(const Arguments& arguments, std::int64_t row) {
  return arguments.rows().begin(row);
}

/// A call into the library, `run(execution)`. Its scratch is the harness's, which is poisoned and guarded,
/// except in the passes that try the library's own pool, where the GPU has pools.
inline Call library_call(const Arguments& arguments,
                         const std::function<cudaError_t(const Execution&)>& run) {
  if (arguments.pooled_scratch && has_memory_pools()) return {[=](Stream stream) { require(run(stream)); }};
  std::size_t bytes = 0;
  require(run(Execution::measure_scratch(bytes)));
  return {[=, scratch = arguments.allocate(bytes)](Stream stream) {
    require(run({stream, scratch, bytes}));
  }};
}

/// A peer, or with the name `looped` the baseline. Its promises are those that CUB and Thrust document.
inline Implementation baseline_named(const std::string& name) {
  return {.name = name,
          .role = name == "looped" ? Role::looped : Role::peer,
          .promises = {.in_place = true, .any_alignment = true},
          .size_limit = baselines::size_limit};
}

}  // namespace rowbench::suite
