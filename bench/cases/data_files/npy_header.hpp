// The Python dictionary that describes the array of a .npy file.
#pragma once

#include "bench/cases/data_files/tensor.hpp"

namespace rowbench::suite {

struct NpyHeader {
  std::string descr;  ///< Byte order, kind and size: "<f4".
  bool fortran_order = false;
  Dimensions shape;

  /// Throws InputError.
  static NpyHeader parse(std::string_view text);
  std::string text() const;
};

}  // namespace rowbench::suite
