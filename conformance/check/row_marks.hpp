#pragma once

#include "conformance/model/layout.hpp"
#include "conformance/model/row_layout.hpp"

namespace rowbench::suite {

/// The bytes of a flag or a key for each item, filled out to whole words. An empty row leaves no trace. Keys
/// recur, are not sorted, and differ from their neighbours in a single bit, which may be any.
Array marks_of(const Layout& layout, const RowLayout& rows);

}  // namespace rowbench::suite
