// DLPack's C exchange interface, through which a library describes an array without making a capsule for it.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>

namespace rowbench::python {

/// The table of version 1, as far as it is used.
struct Exchange {
  std::uint32_t major, minor;
  const Exchange* older;
  void *allocate, *export_owning, *import_owning;
  int (*describe)(void* array, nanobind::dlpack::dltensor* description);

  /// Of an array type's `__dlpack_c_exchange_api__`. Null if that cannot describe arrays in this version.
  static const Exchange* in(const nanobind::capsule& capsule) {
    const auto* table = static_cast<const Exchange*>(capsule.data());
    while (table != nullptr && table->major != 1) table = table->older;
    return table != nullptr && table->describe != nullptr ? table : nullptr;
  }

  /// It points into the array.
  nanobind::dlpack::dltensor description_of(nanobind::handle array) const {
    nanobind::dlpack::dltensor description;
    if (describe(array.ptr(), &description) != 0) throw nanobind::python_error();
    return description;
  }
};

}  // namespace rowbench::python
