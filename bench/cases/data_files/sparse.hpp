// Making and rearranging sparse matrices. T is a type that Matrix Market files hold: f64, i64 or u64.
#pragma once

#include "bench/cases/data_files/tensor.hpp"
#include "conformance/model/row_layout.hpp"

namespace rowbench::suite {

template <class T>
struct Entry {
  Position position;
  T value;
};

/// The memory that each entry takes while a matrix is assembled.
inline constexpr std::int64_t assembly_bytes_per_entry = 3 * sizeof(Entry<double>);

/// The matrix of entries that come in any order. Those at one position are summed, in that order. Takes time
/// and memory in proportion to the entries, whatever the dimensions. Throws InputError if integers overflow.
template <class T>
FileTensor assemble(const Dimensions& dimensions, std::vector<Entry<T>> entries);

/// A matrix as a sparse one. Every element of a dense one is stored.
FileTensor as_sparse(const FileTensor& matrix);

/// The values as the widest type of their kind, which `assemble` takes.
Array widened(const FileTensor& tensor);

/// Assembles the entries that `list(values, entries)` appends, given a pointer to the source's widened
/// values. `what` names them if memory is short.
template <class List>
FileTensor assemble_from(const FileTensor& source, const Dimensions& dimensions, std::string_view what,
                         List list) {
  require_memory(source.values.count() * assembly_bytes_per_entry, what);
  const Array values = widened(source);
  FileTensor matrix;
  Types<double, std::int64_t, std::uint64_t>::for_each([&]<class T>(Tag<T> tag) {
    if (type_of(tag) != values.type()) return;
    std::vector<Entry<T>> entries;
    entries.reserve(values.count());
    list(values.data<T>(), entries);
    matrix = assemble(dimensions, std::move(entries));
  });
  return matrix;
}

/// Of a sparse matrix. Its values are widened.
FileTensor transposed(const FileTensor& matrix);

/// How a sparse matrix's values fall into rows. Throws InputError if memory cannot hold so many rows.
RowLayout rows_of(const FileTensor& matrix);

/// The column of each of a sparse matrix's values, as i32.
Array columns_of(const FileTensor& matrix);

}  // namespace rowbench::suite
