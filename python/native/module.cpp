#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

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
  /// Unless it is None, `exporter` gives an array's DLPack capsule sooner than the array's own method does.
  Loan(std::size_t count, nb::handle exporter) : exporter_(exporter) { arrays_to_read_.reserve(count); }

  std::vector<Borrowed> borrow(const nb::list& objects, bool to_write) {
    std::vector<Borrowed> all;
    all.reserve(objects.size());
    for (const nb::handle object : objects) all.push_back(borrow(exported(object), to_write));
    return all;
  }

  void* scratch(nb::handle array) {
    return arrays_.emplace_back(nb::cast<nb::ndarray<>>(exported(array))).data();
  }

 private:
  nb::object exported(nb::handle array) const {
    return exporter_.is_none() ? nb::borrow(array) : exporter_(array);
  }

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

  nb::handle exporter_;
  std::vector<nb::ndarray<nb::ro>> arrays_to_read_;
  std::vector<nb::ndarray<>> arrays_;
};

void run(const std::tuple<std::string_view, std::string_view, std::size_t, bool>& task,
         const nb::list& inputs, const nb::list& outputs, const nb::list& offsets, std::uintptr_t stream,
         nb::handle exporter, const nb::callable& allocate_beside) try {
  const auto [primitive, variant, axis, canonical] = task;
  Loan loan(inputs.size() + outputs.size() + offsets.size(), exporter);
  const std::function<void(Stream)> launch =
      prepare({primitive, variant, canonical, axis, loan.borrow(inputs, false), loan.borrow(outputs, true),
               loan.borrow(offsets, false)},
              [&](std::size_t bytes) {
                return bytes == 0 ? nullptr : loan.scratch(allocate_beside(inputs[0], bytes));
              });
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
NB_MODULE(_native, bound) {
  using nanobind::arg;
  bound.def("run", rowbench::suite::python::run, arg(), arg(), arg(), arg(), arg(), arg().none(), arg());
}
