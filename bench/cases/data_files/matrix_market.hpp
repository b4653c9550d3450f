// The Matrix Market exchange format.
#pragma once

#include "bench/cases/data_files/byte_stream.hpp"
#include "bench/cases/data_files/tensor.hpp"

namespace rowbench::suite {

/// Whether the opening of a file is that of a Matrix Market file.
bool is_matrix_market(std::string_view opening);

/// A `coordinate` file gives a sparse matrix and an `array` file a dense one, with any symmetry written out.
/// Reals and patterns are read as f64, and integers as i64 or u64. Throws InputError, naming the line.
FileTensor read_matrix_market(ByteStream& stream);

/// The `general` file of a matrix, from which a reader of doubles gets the very same values.
std::string matrix_market_text(const FileTensor& matrix);

}  // namespace rowbench::suite
