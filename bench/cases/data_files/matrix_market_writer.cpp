#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "bench/cases/data_files/convert.hpp"
#include "bench/cases/data_files/matrix_market.hpp"

namespace rowbench::suite {
namespace {

/// Appends the fewest digits that give `value` back, and a separator.
template <class T>
void append(std::string& text, T value, char separator) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  text.push_back(separator);
}

template <class T>
std::string text_as(const FileTensor& matrix, std::string_view field) {
  const Array array = converted(matrix, type_of(Tag<T>{}));
  const T* values = array.data<T>();
  const std::int64_t rows = matrix.dimensions[0], columns = matrix.dimensions[1];
  std::string text = fmt::format("%%MatrixMarket matrix {} {} general\n{} {}",
                                 matrix.sparse() ? "coordinate" : "array", field, rows, columns);
  if (matrix.positions) {
    text += fmt::format(" {}\n", array.count());
    for (const auto [row, column] : *matrix.positions) {
      append(text, row + 1, ' ');
      append(text, column + 1, ' ');
      append(text, *values++, '\n');
    }
  } else {
    text += '\n';
    for (std::int64_t i = 0; i < array.count(); ++i)
      append(text, values[i % rows * columns + i / rows], '\n');
  }
  return text;
}

bool exceeds_i64(const Array& values) {
  if (values.type() != Type::u64) return false;
  const auto* first = values.data<std::uint64_t>();
  return !std::all_of(first, first + values.count(), std::in_range<std::int64_t, std::uint64_t>);
}

}  // namespace

std::string matrix_market_text(const FileTensor& matrix) {
  if (is_float(matrix.values.type())) return text_as<double>(matrix, "real");
  // SciPy knows this field, but the format's definition does not, so it is the last resort.
  if (exceeds_i64(matrix.values)) return text_as<std::uint64_t>(matrix, "unsigned-integer");
  return text_as<std::int64_t>(matrix, "integer");
}

}  // namespace rowbench::suite
