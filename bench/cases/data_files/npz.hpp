// The .npz archives of numpy.savez and scipy.sparse.save_npz.
#pragma once

#include "bench/cases/data_files/tensor.hpp"
#include "bench/cases/data_files/zip_archive.hpp"

namespace rowbench::suite {

/// Reads a stream that opens with `zip_magic`: the array of the given name or, given none, the sparse matrix
/// or the only array. Throws InputError.
FileTensor read_npz(ByteStream& stream, const std::string& array_name = "");

}  // namespace rowbench::suite
