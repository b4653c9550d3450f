#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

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
  bool can_write = false;  ///< Its library's arrays are mutable.
  std::size_t arrays = 0;  ///< How many it takes: the inputs, or those and the outputs.
  /// Which of `offsets`, `axis`, `flags` and `keys` are its parameters, and which of those have no default.
  std::vector<std::string> layouts, needed_layouts;

  ROWBENCH_FIELDS(name, variant, types, promises, limits, on_gpu, pitched, can_write, arrays, layouts,
                  needed_layouts)
};

/// Runs the file in a worker. Throws InputError, about `file`.
std::vector<Function> functions_in(const std::string& file, const Supervision& loading);

/// Calls the function on arrays over the harness's buffers. What it returns is copied by the call's `finish`.
Prepare call_of(const std::string& file, const Function& function, const Variant& variant, Type type);

}  // namespace rowbench::suite::python
