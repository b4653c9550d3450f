#include "bench/cases/data_files/sparse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <numeric>

#include "bench/cases/data_files/convert.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

/// A stable radix sort by one coordinate, whose values are less than `limit`.
template <class T>
void sort_by(std::int32_t Position::*coordinate, std::int64_t limit, std::vector<Entry<T>>& entries) {
  const auto precedes = [=](auto& a, auto& b) { return a.position.*coordinate < b.position.*coordinate; };
  if (std::is_sorted(entries.begin(), entries.end(), precedes)) return;

  constexpr int digit_bits = 11, radix = 1 << digit_bits;  // The ends of so many runs stay in the cache.
  std::vector<Entry<T>> sorted(entries.size());
  for (int shift = 0; (limit - 1) >> shift > 0; shift += digit_bits) {
    const auto digit = [=](const Entry<T>& entry) { return (entry.position.*coordinate >> shift) % radix; };
    std::vector<std::size_t> next(radix + 1);
    for (const Entry<T>& entry : entries) ++next[digit(entry) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const Entry<T>& entry : entries) sorted[next[digit(entry)]++] = entry;
    entries.swap(sorted);
  }
}

template <class T>
void add_repeat(T& sum, const Entry<T>& entry) {
  if constexpr (!std::integral<T>) {
    sum += entry.value;
  } else if (__builtin_add_overflow(sum, entry.value, &sum)) {
    throw InputError(fmt::format("the sum of the entries at row {}, column {} overflows {}",
                                 entry.position.row + 1, entry.position.column + 1,
                                 name_of(type_of(Tag<T>{}))));
  }
}

}  // namespace

template <class T>
FileTensor assemble(const Dimensions& dimensions, std::vector<Entry<T>> entries) {
  const auto precedes = [](auto& a, auto& b) { return a.position < b.position; };
  if (!std::is_sorted(entries.begin(), entries.end(), precedes)) {
    sort_by(&Position::column, dimensions[1], entries);
    sort_by(&Position::row, dimensions[0], entries);
  }
  const Array values(type_of(Tag<T>{}), std::ssize(entries));
  std::vector<Position> positions;
  positions.reserve(entries.size());
  for (const Entry<T>& entry : entries) {
    if (!positions.empty() && positions.back() == entry.position) {
      add_repeat(values.data<T>()[positions.size() - 1], entry);
    } else {
      values.data<T>()[positions.size()] = entry.value;
      positions.push_back(entry.position);
    }
  }
  return {dimensions, values.head(std::ssize(positions)), std::move(positions)};
}

template FileTensor assemble(const Dimensions&, std::vector<Entry<double>>);
template FileTensor assemble(const Dimensions&, std::vector<Entry<std::int64_t>>);
template FileTensor assemble(const Dimensions&, std::vector<Entry<std::uint64_t>>);

FileTensor as_sparse(const FileTensor& matrix) {
  if (matrix.sparse()) return matrix;
  const std::int64_t columns = matrix.dimensions[1];
  std::vector<Position> positions(matrix.values.count());
  for (std::int64_t i = 0; i < matrix.values.count(); ++i) {
    positions[i] = {static_cast<std::int32_t>(i / columns), static_cast<std::int32_t>(i % columns)};
  }
  return {matrix.dimensions, matrix.values, std::move(positions)};
}

Array widened(const FileTensor& tensor) {
  const Type type = tensor.values.type();
  return converted(tensor, is_float(type) ? Type::f64 : type == Type::u64 ? Type::u64 : Type::i64);
}

FileTensor transposed(const FileTensor& matrix) {
  return assemble_from(matrix, {matrix.dimensions[1], matrix.dimensions[0]}, "its transpose",
                       [&](const auto* value, auto& entries) {
                         for (const auto [row, column] : *matrix.positions)
                           entries.push_back({{column, row}, *value++});
                       });
}

RowLayout rows_of(const FileTensor& matrix) {
  constexpr std::int64_t bytes_per_row = 64;  // A case holds its offsets and per-row results several times.
  const std::int64_t rows = matrix.dimensions[0];
  require_memory(rows * bytes_per_row, fmt::format("its {} rows", rows));
  std::vector<std::int64_t> offsets(rows + 1);
  for (const Position position : *matrix.positions) ++offsets[position.row + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return RowLayout(offsets);
}

Array columns_of(const FileTensor& matrix) {
  Array columns(Type::i32, matrix.values.count());
  std::transform(matrix.positions->begin(), matrix.positions->end(), columns.data<std::int32_t>(),
                 [](Position position) { return position.column; });
  return columns;
}

}  // namespace rowbench::suite
