#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bench/cases/kernel_files/python/interpreter.hpp"
#include "bench/run/workers/supervisor.hpp"
#include "bench/util/json_fields.hpp"
#include "conformance/model/primitive.hpp"

namespace rowbench::suite::python {

/// One use of `rowbench.implements`, as `describe` in harness.py gives it.
struct Function {
  std::string name, variant;
  std::vector<std::string> types, promises;
  std::map<std::string, std::int64_t> limits;
  bool on_gpu = false, pitched = false;
  bool can_write = false;      ///< Its library's arrays are mutable.
  std::size_t arrays = 0;      ///< How many it takes: the inputs, or those and the outputs.
  std::size_t parameters = 0;  ///< Likewise for a problem, to which no name of one is special.
  /// Which of `offsets`, `axis`, `flags` and `keys` are its parameters, and which of those have no default.
  std::vector<std::string> layouts, needed_layouts;

  ROWBENCH_FIELDS(name, variant, types, promises, limits, on_gpu, pitched, can_write, arrays, parameters,
                  layouts, needed_layouts)
};

struct Contents {
  std::vector<Function> functions;
  std::vector<Definition> problems;
};

/// Runs the file in a worker. Throws InputError, about `file`.
Contents contents_of(const std::string& file, const Supervision& loading);

/// Calls a method that runs a kernel. After an exception the GPU may be unusable, so that case ends its
/// worker.
Object call_in_kernel(const Object& object, const char* method, Stream stream, bool on_gpu);

/// Calls the function on arrays over the harness's buffers. What it returns is copied by the call's `finish`.
Prepare call_of(const std::string& file, const Function& function, const Variant& variant, Type type);

}  // namespace rowbench::suite::python
