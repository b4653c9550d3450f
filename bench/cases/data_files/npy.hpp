// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "bench/cases/data_files/byte_stream.hpp"
#include "bench/cases/data_files/tensor.hpp"

namespace rowbench::suite {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads a stream that opens with `npy_magic`. Booleans and 8-bit integers become i32. Throws InputError.
FileTensor read_npy(ByteStream& stream);

/// Reads a stream that holds one short ASCII string, as bytes or as Unicode. Throws InputError.
std::string read_npy_word(ByteStream& stream);

/// The file of a dense tensor. NumPy has no bf16, so that is written as f32, which holds it exactly.
std::string npy_bytes(const FileTensor& tensor);

}  // namespace rowbench::suite
