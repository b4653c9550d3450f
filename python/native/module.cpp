// Calls the compiled table on Python's arrays. The package has checked their shapes and types.
#include <compiled/table.hpp>
#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>

#include <bit>

#include "python/native/loan.hpp"

namespace rowbench::python {
namespace {

void require(bool holds, const char* complaint) {
  if (!holds) throw std::invalid_argument(complaint);
}

Rows ragged_rows(const Borrowed& offsets, const Borrowed& items) {
  const std::int64_t count = offsets.shape[0] - 1;
  if (offsets.element_bytes == 4)
    return {reinterpret_cast<const std::int32_t*>(offsets.data), count, items.shape[0]};
  return {reinterpret_cast<const std::int64_t*>(offsets.data), count, items.shape[0]};
}

void place_rows(compiled::Call& call, const Borrowed& items, std::span<const Borrowed> offsets,
                std::size_t axis) {
  const std::int64_t inner = product_of(items.shape.subspan(axis + 1));
  call.shape = {offsets.empty() ? Rows(product_of(items.shape.first(axis)), items.shape[axis])
                                : ragged_rows(offsets[0], items),
                inner};
  if (inner != 1) call.layout = offsets.empty() ? compiled::Layout::axis : compiled::Layout::vectors;
}

/// The last output may be input `in_place`, if that is not negative.
bool run(const compiled::Kernel& kernel, const nb::list& inputs, const nb::list& outputs,
         const nb::list& offsets, std::size_t axis, double epsilon, int in_place, bool repeats,
         std::uintptr_t stream, nb::handle exporter, nb::handle allocate_beside) {
  Loan loan(exporter);
  const std::span<const Borrowed> read = loan.borrow(inputs, false), rows = loan.borrow(offsets, false),
                                  written = loan.borrow(outputs, true);
  for (const Borrowed& array : loan.all()) {
    require(array.gpu == read[0].gpu && (array.gpu >= 0) == kernel.key.on_gpu,
            "the arrays must all be on one device");
    require(std::bit_cast<std::uintptr_t>(array.data) % array.element_bytes == 0,
            "an array is not aligned to its type");
    for (const Borrowed& output : written) {
      const bool is_in_place = in_place >= 0 && &array == &read[in_place] && &output == &written.back() &&
                               array.bytes() == output.bytes();
      require(&array == &output || is_in_place || !array.overlaps(output), "out overlaps another argument");
    }
  }

  compiled::Call call{.epsilon = epsilon, .columns = repeats ? Columns::repeating : Columns::increasing};
  place_rows(call, read[0], rows, axis);
  if (rows.size() > 1) call.other_rows = ragged_rows(rows[1], read[2]);
  std::ranges::transform(read, call.inputs.begin(), &Borrowed::data);
  std::ranges::transform(written, call.outputs.begin(), &Borrowed::data);
  const nb::gil_scoped_release others_may_run;
  return compiled::run_checked(kernel, call, std::bit_cast<CUstream_st*>(stream),
                               [&](std::size_t bytes, void*& memory) {
                                 const nb::gil_scoped_acquire python;
                                 memory = loan.scratch(allocate_beside(inputs[0], bytes));
                               });
}

}  // namespace
}  // namespace rowbench::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own.
NB_MODULE(_native, bound) {
  using nanobind::arg, rowbench::compiled::Kernel;
  nanobind::set_leak_warnings(false);  // PyTorch never frees its operator, which refers to kernels.
  nanobind::class_<Kernel>(bound, "Kernel")
      .def_prop_ro("has_axis", [](const Kernel& kernel) { return kernel.reach.axis; })
      .def_prop_ro("has_vectors", [](const Kernel& kernel) { return kernel.reach.vectors; })
      .def("run", rowbench::python::run, arg(), arg(), arg(), arg(), arg(), arg(), arg(), arg(), arg().none(),
           arg());
  bound.def(
      "find",
      [](std::string_view name, std::string_view type, bool on_gpu, bool is_canonical,
         std::string_view first_type) {
        return rowbench::compiled::find({name, type, on_gpu, is_canonical, first_type});
      },
      nanobind::rv_policy::reference);
}
