// The built-in implementations, which are the kernels of the compiled table.
#pragma once

#include <compiled/table.hpp>

#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

/// An operand's rows, in the implementation's memory.
inline Rows device_rows(const Arguments& arguments, std::size_t operand = 0) {
  const RowsArgument& rows = arguments.operands[operand];
  if (!rows.layout.ragged()) return {rows.layout.count(), rows.layout.columns()};
  const std::int64_t count = rows.layout.count() / arguments.layout.inner,
                     items = rows.layout.items() / arguments.layout.inner;
  if (rows.offset_type == Type::i64) return {static_cast<const std::int64_t*>(rows.offsets), count, items};
  return {static_cast<const std::int32_t*>(rows.offsets), count, items};
}

inline int gap_after_rows(const Arguments& arguments) {
  const Layout& layout = arguments.layout;
  return layout.kind == Layout::Kind::pitched ? static_cast<int>(layout.pitch - arguments.rows().columns())
                                              : 0;
}

compiled::Call compiled_call(const Arguments& arguments);

Layouts layouts_of(compiled::Reach reach);

/// Adds `host` and `host_canonical`, and with a toolkit `tuned` and `canonical`.
void add_compiled(Primitive& primitive);

/// In tuned.cu.
Call prepare_on_gpu(const compiled::Kernel& kernel, const Arguments& arguments);

}  // namespace rowbench::suite
