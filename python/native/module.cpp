#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <bit>

#include "python/native/exchange.hpp"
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

void* data_of(const nb::dlpack::dltensor& array) {
  return static_cast<std::byte*>(array.data) + array.byte_offset;
}

Borrowed borrowed_from(const nb::dlpack::dltensor& array) {
  const int device = array.device.device_type;
  const bool on_gpu = device == nb::device::cuda::value || device == nb::device::cuda_managed::value;
  if (!on_gpu && device != nb::device::cpu::value && device != nb::device::cuda_host::value)
    throw std::invalid_argument(
        fmt::format("an array is on DLPack's device type {}, not the CPU or CUDA", device));
  const auto rank = static_cast<std::size_t>(array.ndim);
  return {data_of(array),
          element_type(array.dtype),
          on_gpu ? array.device.device_id : -1,
          {array.shape, rank},
          {array.strides, rank}};
}

/// Keeps a call's arrays alive.
class Loan {
 public:
  /// Unless it is None, `exporter` is quicker than the arrays' own method: their type's exchange table, or a
  /// function that gives a DLPack capsule.
  explicit Loan(nb::handle exporter)
      : exporter_(exporter),
        exchange_(nb::isinstance<nb::capsule>(exporter) ? Exchange::in(nb::borrow<nb::capsule>(exporter))
                                                        : nullptr) {}

  std::vector<Borrowed> borrow(const nb::list& objects, bool to_write) {
    std::vector<Borrowed> all;
    all.reserve(objects.size());
    for (const nb::handle object : objects) all.push_back(borrowed_from(describe(object, to_write)));
    return all;
  }

  void* scratch(nb::object array) { return data_of(describe(scratch_.emplace_back(std::move(array)), true)); }

 private:
  nb::dlpack::dltensor describe(nb::handle object, bool to_write) {
    if (exchange_ != nullptr) return exchange_->description_of(object);
    const nb::ndarray<nb::ro>& array = imported_.emplace_back(
        imported(nb::isinstance<nb::callable>(exporter_) ? exporter_(object) : nb::borrow(object), to_write));
    return {const_cast<void*>(array.data()),
            {array.device_type(), array.device_id()},
            static_cast<std::int32_t>(array.ndim()),
            array.dtype(),
            const_cast<std::int64_t*>(array.shape_ptr()),
            const_cast<std::int64_t*>(array.stride_ptr())};
  }

  static nb::ndarray<nb::ro> imported(nb::handle object, bool to_write) {
    if (nb::ndarray<> writable; to_write && nb::try_cast(object, writable, false))
      return nb::ndarray<nb::ro>(writable);
    nb::ndarray<nb::ro> array;
    if (!nb::try_cast(object, array, false))
      throw WrongType(fmt::format("a {} is no array of numbers in this machine's byte order",
                                  nb::inst_name(object).c_str()));
    if (to_write) throw std::invalid_argument("out is read-only");
    return array;
  }

  nb::handle exporter_;
  const Exchange* exchange_;
  std::vector<nb::ndarray<nb::ro>> imported_;
  std::vector<nb::object> scratch_;
};

using Task = std::tuple<std::string_view, std::string_view, std::size_t, bool>;

bool has_kernel_for(const Task& task, std::string_view type, bool on_gpu, bool on_last_axis) {
  const auto [primitive, variant, axis, canonical] = task;
  return has_kernel({primitive, variant, canonical}, type, on_gpu,
                    on_last_axis ? Layout::Kind::adjacent : Layout::Kind::axis);
}

bool run(const Task& task, const nb::list& inputs, const nb::list& outputs, const nb::list& offsets,
         bool repeats, std::uintptr_t stream, nb::handle exporter, const nb::callable& allocate_beside) try {
  const auto [primitive, variant, axis, canonical] = task;
  Loan loan(exporter);
  const std::function<bool(Stream)> launch =
      prepare({primitive, variant, canonical, axis, loan.borrow(inputs, false), loan.borrow(outputs, true),
               loan.borrow(offsets, false), repeats},
              [&](std::size_t bytes) {
                return bytes == 0 ? nullptr : loan.scratch(allocate_beside(inputs[0], bytes));
              });
  const nb::gil_scoped_release others_may_run;
  return launch(std::bit_cast<Stream>(stream));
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
  bound.def("has_kernel", rowbench::suite::python::has_kernel_for);
  bound.def("run", rowbench::suite::python::run, arg(), arg(), arg(), arg(), arg(), arg(), arg().none(),
            arg());
}
