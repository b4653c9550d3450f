#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "bench/cases/data_files/convert.hpp"
#include "bench/tests/support/memory_file.hpp"

namespace rowbench::suite::test {

inline bool is_same_tensor(const FileTensor& a, const FileTensor& b) {
  const std::vector<double> left = values_of(a.values), right = values_of(b.values);
  return a.dimensions == b.dimensions && a.positions == b.positions &&
         std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

/// Any bytes are either refused with an InputError, or give a tensor that survives being written and read.
inline std::optional<FileTensor> read_and_write_back(const std::uint8_t* bytes, std::size_t size) {
  std::optional<DataFile> file;
  complaint_of([&] {
    file = DataFile::read(MemoryFile({reinterpret_cast<const char*>(bytes), size}).path());
  });
  if (!file) return std::nullopt;
  if (!is_same_tensor(file->tensor, read_contents(file->bytes()))) std::abort();
  complaint_of([&] { converted(file->tensor, static_cast<Type>(size % type_names.size())); });
  return file->tensor;
}

}  // namespace rowbench::suite::test
