// For tests and fuzzers of the file readers.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "bench/cases/data_files/data_file.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {

/// A file that has a path, but lives in memory for as long as this object.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents) : descriptor_(memfd_create("rowbench", 0)) {
    if (write(descriptor_, contents.data(), contents.size()) != std::ssize(contents)) {
      throw std::runtime_error("cannot make a file in memory");
    }
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

inline FileTensor read_contents(std::string_view contents) {
  return DataFile::read(MemoryFile(contents).path()).tensor;
}

inline std::vector<double> values_of(const Array& array) {
  std::vector<double> values(array.count());
  visit_type(array.type(), [&]<class T>(Tag<T>) {
    for (std::int64_t i = 0; i < array.count(); ++i) values[i] = static_cast<double>(array.data<T>()[i]);
  });
  return values;
}

/// The message of what `work` throws.
template <class Work>
std::string complaint_of(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no complaint";
}

inline std::string complaint_about(std::string_view contents) {
  return complaint_of([&] { read_contents(contents); });
}

}  // namespace rowbench::suite::test
