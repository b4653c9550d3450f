#pragma once

#include "bench/cases/data_files/data_file.hpp"
#include "conformance/model/row_layout.hpp"

namespace rowbench::suite {

/// The rows into which a file of offsets divides a flat input. Throws InputError, naming the file at fault,
/// unless the offsets run from 0 to the input's length and never decrease.
RowLayout divide_into_rows(const DataFile& input, const DataFile& offsets);

}  // namespace rowbench::suite
