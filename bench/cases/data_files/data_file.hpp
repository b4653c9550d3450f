// A data file in any of the formats.
#pragma once

#include "bench/cases/data_files/tensor.hpp"

namespace rowbench::suite {

enum class Format { npy, matrix_market };

struct DataFile {
  std::string path;
  Format format;  ///< Of an .npz, the one that can hold its tensor.
  FileTensor tensor;

  /// Tells the format, and gzip, from the contents. `x.npz:name` is one array of an archive.
  /// Throws InputError, naming the file and the cause.
  static DataFile read(const std::string& path);

  /// What to write at `path`: gzip if it ends in `.gz`. For Matrix Market, the tensor must be a matrix.
  std::string bytes() const;
};

/// The format that a path's ending asks for, `.npy` or `.mtx` with or without `.gz`, if it asks for one.
std::optional<Format> format_named_by(std::string_view path);

/// A file, and the name of an array in it if the path ends in one.
std::pair<std::string, std::string> split_off_array(const std::string& path);

}  // namespace rowbench::suite
