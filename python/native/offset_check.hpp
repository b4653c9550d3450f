#pragma once

#include "conformance/model/implementation.hpp"

namespace rowbench::suite::python {

/// Enqueues a kernel that fails an assertion unless the offsets, in a GPU's memory, rise from 0 to the number
/// of items. Nothing later on the stream then runs, and the next synchronisation reports it.
void assert_offsets_on_gpu(const RowsArgument& rows, Stream stream);

}  // namespace rowbench::suite::python
