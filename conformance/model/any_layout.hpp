#pragma once

#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

enum class Threads { one, all };

/// Makes a CPU implementation for every layout from a function of adjacent rows. Strided rows are copied to
/// adjacent ones and back, a block at a time. Flags and keys are turned into offsets.
Prepare on_any_layout(RowFunction function, const Variant& variant, Type type, Threads threads);

}  // namespace rowbench::suite
