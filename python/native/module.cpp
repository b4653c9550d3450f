#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>

#include "python/native/operation.hpp"

namespace rowbench::suite::python {
namespace {

namespace nb = nanobind;

Type element_type(nb::dlpack::dtype dtype) {
  constexpr std::array kinds{"i", "u", "f", "handle", "bf", "complex", "bool"};  // By DLPack's code.
  const std::string name =
      (dtype.code < kinds.size() ? kinds[dtype.code] : "other") + std::to_string(dtype.bits);
  const auto* found = std::ranges::find(type_names, name);
  if (found == type_names.end() || dtype.lanes != 1)
    throw WrongType(
        fmt::format("an array has the type {}; the choices are {}", name, fmt::join(type_names, ", ")));
  return static_cast<Type>(found - type_names.begin());
}

/// Keeps a call's arrays alive.
class Loan {
 public:
  explicit Loan(std::size_t count) { arrays_to_read_.reserve(count); }

  std::vector<Borrowed> borrow(const nb::list& objects, bool to_write) {
    std::vector<Borrowed> all;
    all.reserve(objects.size());
    for (const nb::handle object : objects) all.push_back(borrow(object, to_write));
    return all;
  }

  void* scratch(const nb::callable& allocate, std::size_t bytes) {
    return bytes == 0 ? nullptr : arrays_.emplace_back(nb::cast<nb::ndarray<>>(allocate(bytes))).data();
  }

 private:
  Borrowed borrow(nb::handle object, bool to_write) {
    nb::ndarray<> writable;
    nb::ndarray<nb::ro>& array = arrays_to_read_.emplace_back();
    if (to_write && nb::try_cast(object, writable, false)) {
      array = nb::ndarray<nb::ro>(writable);
    } else if (!nb::try_cast(object, array, false)) {
      throw WrongType(fmt::format("a {} is no array of numbers in this machine's byte order",
                                  nb::inst_name(object).c_str()));
    } else if (to_write) {
      throw std::invalid_argument("out is read-only");
    }
    const int device = array.device_type();
    const bool on_gpu = device == nb::device::cuda::value || device == nb::device::cuda_managed::value;
    if (!on_gpu && device != nb::device::cpu::value && device != nb::device::cuda_host::value)
      throw std::invalid_argument(
          fmt::format("an array is on DLPack's device type {}, not the CPU or CUDA", device));
    return {const_cast<void*>(array.data()),
            element_type(array.dtype()),
            on_gpu ? array.device_id() : -1,
            {array.shape_ptr(), array.ndim()},
            {array.stride_ptr(), array.ndim()}};
  }

  std::vector<nb::ndarray<nb::ro>> arrays_to_read_;
  std::vector<nb::ndarray<>> arrays_;
};

void run(std::string primitive, std::string variant, std::size_t axis, bool canonical, const nb::list& inputs,
         const nb::list& outputs, const nb::list& offsets, std::uintptr_t stream,
         const nb::callable& allocate) try {
  Loan loan(inputs.size() + outputs.size() + offsets.size());
  const std::function<void(Stream)> launch =
      prepare({std::move(primitive), std::move(variant), canonical, axis, loan.borrow(inputs, false),
               loan.borrow(outputs, true), loan.borrow(offsets, false)},
              [&](std::size_t bytes) { return loan.scratch(allocate, bytes); });
  const nb::gil_scoped_release others_may_run;
  launch(std::bit_cast<Stream>(stream));
} catch (const WrongType& error) {
  throw nb::type_error(error.what());
} catch (const Unsupported& error) {
  PyErr_SetString(PyExc_NotImplementedError, error.what());
  throw nb::python_error();
}

}  // namespace
}  // namespace rowbench::suite::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own.
NB_MODULE(_native, bound) { bound.def("run", rowbench::suite::python::run); }
