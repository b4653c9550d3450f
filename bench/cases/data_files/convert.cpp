#include "bench/cases/data_files/convert.hpp"

#include <fmt/format.h>

#include <cmath>
#include <concepts>
#include <utility>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

/// Holds every value of T.
template <class T>
using Exact = std::conditional_t<std::integral<T>, T, double>;

template <class To, class From>
bool fits(From value) {
  if constexpr (!std::integral<To>) {
    return !std::isfinite(value) || std::isfinite(static_cast<double>(static_cast<To>(value)));
  } else if constexpr (std::integral<From>) {
    return std::in_range<To>(value);
  } else {
    const double above_all = std::ldexp(1.0, std::numeric_limits<To>::digits);
    return value == std::trunc(value) && value < above_all &&
           value >= static_cast<double>(std::numeric_limits<To>::min());
  }
}

/// In the numbering of the tensor's source: Matrix Market's for a sparse one, else NumPy's.
std::string place_of(const FileTensor& tensor, std::int64_t item) {
  if (tensor.positions) {
    const Position position = (*tensor.positions)[item];
    return fmt::format("row {}, column {}", position.row + 1, position.column + 1);
  }
  Dimensions index(tensor.dimensions.size());
  for (std::size_t axis = index.size(); axis-- > 0; item /= tensor.dimensions[axis]) {
    index[axis] = item % tensor.dimensions[axis];
  }
  return "index " + format_dimensions(index);
}

[[noreturn]] void refuse(const FileTensor& tensor, std::int64_t item, const std::string& value, Type type) {
  throw InputError(fmt::format("{} cannot hold the {} at {}", name_of(type), value, place_of(tensor, item)));
}

template <class From, class To>
void convert(const FileTensor& tensor, const Array& result) {
  for (std::int64_t i = 0; i < result.count(); ++i) {
    const auto value = static_cast<Exact<From>>(tensor.values.data<From>()[i]);
    if (!fits<To>(value)) refuse(tensor, i, fmt::to_string(value), result.type());
    result.data<To>()[i] = static_cast<To>(value);
  }
}

}  // namespace

Array converted(const FileTensor& tensor, Type type) {
  if (tensor.values.type() == type) return tensor.values;
  require_memory(tensor.values.count() * (size_of(tensor.values.type()) + size_of(type)),
                 fmt::format("converting it to {}", name_of(type)));
  Array result(type, tensor.values.count());
  visit_type(tensor.values.type(), [&]<class From>(Tag<From>) {
    visit_type(type, [&]<class To>(Tag<To>) { convert<From, To>(tensor, result); });
  });
  return result;
}

}  // namespace rowbench::suite
