// What GPU implementations share, built in or not.
#pragma once

#include <baselines/call.cuh>
#include <rowbench/execution.cuh>

#include "conformance/device/cuda.cuh"
#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

inline Rows device_rows(const Arguments& arguments, std::size_t operand = 0) {
  const RowsArgument& rows = arguments.operands[operand];
  const std::int64_t count = rows.layout.count(), items = rows.layout.items();
  if (!rows.layout.ragged()) return {count, rows.layout.columns()};
  if (rows.offset_type == Type::i64) return {static_cast<const std::int64_t*>(rows.offsets), count, items};
  return {static_cast<const std::int32_t*>(rows.offsets), count, items};
}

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

inline Implementation tuned_implementation() {
  return {.name = "tuned", .role = Role::tuned, .promises = every_promise};
}

/// A peer, or with the name `looped` the baseline. Its promises are those that CUB and Thrust document.
inline Implementation baseline_named(const std::string& name) {
  return {.name = name,
          .role = name == "looped" ? Role::looped : Role::peer,
          .promises = {.in_place = true, .any_alignment = true},
          .size_limit = baselines::size_limit};
}

}  // namespace rowbench::suite
