// What GPU implementations share, built in or not.
#pragma once

#include <baselines/call.cuh>
#include <rowbench/execution.cuh>
#include <rowbench/layouts.hpp>

#include "conformance/device/cuda.cuh"
#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

inline Rows device_rows(const Arguments& arguments, std::size_t operand = 0) {
  const RowsArgument& rows = arguments.operands[operand];
  if (!rows.layout.ragged()) return {rows.layout.count(), rows.layout.columns()};
  const std::int64_t count = rows.layout.count() / arguments.layout.inner,
                     items = rows.layout.items() / arguments.layout.inner;
  if (rows.offset_type == Type::i64) return {static_cast<const std::int64_t*>(rows.offsets), count, items};
  return {static_cast<const std::int32_t*>(rows.offsets), count, items};
}

inline std::int64_t begin_on_host(const Arguments& arguments, std::int64_t row) {
  return arguments.rows().begin(row);
}

inline int gap_after_rows(const Arguments& arguments) {
  const Layout& layout = arguments.layout;
  return layout.kind == Layout::Kind::pitched ? static_cast<int>(layout.pitch - arguments.rows().columns())
                                              : 0;
}

/// The layouts that kernels are compiled for.
struct Reach {
  bool axis = false, pitched = false, vectors = false, marks = false;

  static constexpr Reach strided() { return {true, true, true}; }
  static constexpr Reach all() { return {true, true, true, true}; }

  constexpr Reach operator&(Reach other) const {
    return {axis && other.axis, pitched && other.pitched, vectors && other.vectors, marks && other.marks};
  }
  Layouts layouts() const {
    using Kind = Layout::Kind;
    Layouts kinds = every_layout();
    std::erase_if(kinds, [&](Kind kind) {
      return !(kind == Kind::axis      ? axis
               : kind == Kind::pitched ? pitched
               : kind == Kind::vectors ? vectors
                                       : marks);
    });
    return kinds;
  }
};

/// A call's rows in the library's terms.
class LibraryRows {
 public:
  explicit LibraryRows(const Arguments& a)
      : layout_(a.layout),
        marks_(a.marks),
        rows_(a.layout.is_marked() ? Rows(1, a.rows().items()) : device_rows(a)) {}

  /// Returns `run(rows)`.
  template <Reach Most>
  cudaError_t pass(const auto& run) const {
    using Kind = Layout::Kind;
    if constexpr (Most.axis) {
      if (layout_.kind == Kind::axis)
        return run(Axis{rows_.count() / layout_.inner, rows_.columns(), layout_.inner});
    }
    if constexpr (Most.vectors) {
      if (layout_.kind == Kind::vectors) return run(VectorRows{rows_, layout_.inner});
    }
    if constexpr (Most.pitched) {
      if (layout_.kind == Kind::pitched)
        return run(PitchedRows{rows_.count(), rows_.columns(), layout_.pitch});
    }
    if constexpr (Most.marks) {
      if (layout_.kind == Kind::flags)
        return run(HeadFlags{static_cast<const std::uint8_t*>(marks_), rows_.items()});
      if (layout_.kind == Kind::keys)
        return run(EqualKeys{static_cast<const std::int32_t*>(marks_), rows_.items()});
    }
    return run(rows_);
  }

 private:
  Layout layout_;
  const void* marks_;
  Rows rows_;
};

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
  return {.name = "tuned", .role = Role::tuned, .promises = usual_promises};
}

inline Implementation canonical_implementation() {
  Implementation canonical{
      .name = "canonical", .role = Role::tuned, .promises = usual_promises, .is_timed_only_if_named = true};
  canonical.promises.batch_invariant = canonical.promises.monotone = canonical.promises.canonical = true;
  return canonical;
}

/// A peer, or with the name `looped` the baseline. Its promises are those that CUB and Thrust document.
inline Implementation baseline_named(const std::string& name) {
  return {.name = name,
          .role = name == "looped" ? Role::looped : Role::peer,
          .promises = {.in_place = true, .any_alignment = true},
          .size_limit = baselines::size_limit};
}

}  // namespace rowbench::suite
