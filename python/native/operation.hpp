// One of the suite's variants, on a caller's arrays.
#pragma once

#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "conformance/model/implementation.hpp"

namespace rowbench::suite::python {

/// These become Python's TypeError and NotImplementedError; a std::invalid_argument, its ValueError.
struct WrongType : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An array that the caller owns.
struct Borrowed {
  void* data;
  Type type;
  int gpu;  ///< Its number, or -1 for the CPU.
  std::span<const std::int64_t> shape;
  std::span<const std::int64_t> strides;  ///< In elements.

  std::int64_t count() const;
};

struct Operation {
  std::string_view primitive, variant;
  bool canonical = false;
  std::size_t axis = 0;
  std::vector<Borrowed> inputs, outputs;
  std::vector<Borrowed> offsets;  ///< One for each operand, or none for regular rows.
  bool repeats = false;           ///< Whether a sparse sum's columns are sorted, but may repeat.
};

/// Whether the operation's variant and order have a kernel for a type and a layout. Its arrays are ignored.
bool has_kernel(const Operation& operation, std::string_view type, bool on_gpu, Layout::Kind layout);

/// Checks the arrays, and gives the work of `host`, `tuned` or a canonical implementation on them. `allocate`
/// is called for scratch on a GPU, before this returns. The work returns false, with no result, for a sparse
/// sum whose columns are not in the order that its kernel needs.
std::function<bool(Stream)> prepare(const Operation& operation, std::function<void*(std::size_t)> allocate);

}  // namespace rowbench::suite::python
