// The calls that are compiled ahead of time, which the suite and the Python module share. It needs no CUDA
// header.
#pragma once

#include <host/parallel.hpp>

#include <array>
#include <span>
#include <string_view>

#include <rowbench/sparse_types.hpp>

struct CUstream_st;

namespace rowbench {
struct Execution;
}

namespace rowbench::compiled {

/// Where rows lie, and how a call is told where they begin.
enum class Layout {
  adjacent,  ///< One row after another; ragged ones have offsets.
  axis,      ///< `AxLxI`: along the middle axis of a C-ordered array. Row a I + i is [a, :, i].
  pitched,   ///< `RxC:pitchP`: with a gap after each row but the last.
  flags,     ///< Adjacent, with a byte for each item, which is 1 where a row begins and otherwise 0.
  keys,      ///< Adjacent, with an `i32` for each item, which changes where a row begins.
  vectors,   ///< `:innerF`: ragged rows of vectors. Row r F + f is column f of row r.
};

/// The layouts that a kernel is compiled for, besides `adjacent`.
struct Reach {
  bool axis = false, pitched = false, vectors = false, marks = false;

  /// nvcc 12.4 crashes on `{.axis = x}` where x depends on a template's parameter.
  static constexpr Reach axis_if(bool wanted) { return {wanted}; }
  static constexpr Reach strided() { return {true, true, true}; }
  static constexpr Reach all() { return {true, true, true, true}; }

  constexpr Reach operator&(Reach other) const {
    return {axis && other.axis, pitched && other.pitched, vectors && other.vectors, marks && other.marks};
  }
  constexpr bool has(Layout layout) const {
    return std::array{true, axis, pitched, marks, marks, vectors}[static_cast<int>(layout)];
  }
};

/// The buffers are in the memory of the kernel's processor, in the order of docs/extending.md. Initial
/// states, and their gradient, come last.
struct Call {
  Layout layout = Layout::adjacent;
  host::Shape shape{{0, 0}};  ///< With flags or keys, one row of all the items.
  const void* marks = nullptr;
  std::array<const void*, 4> inputs{};
  std::array<void*, 3> outputs{};
  double epsilon = 0;

  // Of a sparse sum.
  Rows other_rows{0, 0};
  Columns columns = Columns::increasing;
  SparseStatus* status = nullptr;
};

struct Key {
  std::string_view name;  ///< A primitive and a variant, as in "scan/inclusive_sum". The suite has only some.
  std::string_view type;  ///< As in "f32".
  bool on_gpu = false, is_canonical = false;
  /// Of the first input: a sparse sum's columns, or integers that a sum widens.
  std::string_view first_type = type;

  bool operator==(const Key&) const = default;
};

struct Kernel {
  Key key;
  Reach reach;
  /// Returns a cudaError_t. On the CPU it needs no execution, and returns 0.
  int (*run)(const Call& call, const Execution* execution);
};

using Add = host::Callback<const Kernel&>;

/// Null if this build has none. Those for the CPU use the best instruction set that it has, up to the one
/// that ROWBENCH_CPU names; another name there throws std::invalid_argument.
[[gnu::visibility("default")]] const Kernel* find(const Key& key);

/// For offsets that nobody has checked, which must run from 0 to the number of items and never decrease. On
/// the CPU others throw std::invalid_argument; on a GPU they fail an assertion before the kernel runs.
/// `allocate(bytes, memory)` gives scratch on a GPU. It returns false, with no result, for a sparse sum whose
/// columns are not as the call says; that is an assertion too while a graph is captured.
[[gnu::visibility("default")]] bool run_checked(const Kernel& kernel, Call call, CUstream_st* stream,
                                                host::Callback<std::size_t, void*&> allocate);

}  // namespace rowbench::compiled
