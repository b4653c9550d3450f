#include "bench/cases/data_files/offsets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/cases/data_files/convert.hpp"
#include "bench/cases/data_files/messages.hpp"

namespace rowbench::suite {
namespace {

/// Matrix Market has no vectors, so a single row or column counts as one.
void require_flat(const FileTensor& tensor) {
  if (tensor.sparse()) throw InputError("--offsets goes with flat arrays, and this is a sparse matrix");
  const Dimensions& dimensions = tensor.dimensions;
  if (std::count_if(dimensions.begin(), dimensions.end(), [](auto length) { return length != 1; }) > 1) {
    throw InputError("--offsets goes with flat arrays, and this has the shape " +
                     format_dimensions(dimensions));
  }
}

}  // namespace

RowLayout divide_into_rows(const DataFile& input, const DataFile& offsets) {
  about_file(input.path, [&] { require_flat(input.tensor); });
  return about_file(offsets.path, [&] {
    require_flat(offsets.tensor);
    const Array array = converted(offsets.tensor, Type::i64);
    const std::vector<std::int64_t> starts(array.data<std::int64_t>(),
                                           array.data<std::int64_t>() + array.count());
    if (starts.empty()) throw InputError("it holds no offsets; R rows take R + 1, the first of them 0");
    if (starts.front() != 0)
      throw InputError(fmt::format("the first offset must be 0, not {}", starts.front()));
    if (const auto drop = std::is_sorted_until(starts.begin(), starts.end()); drop != starts.end()) {
      throw InputError(fmt::format("the offsets decrease from {} to {} at index {}", drop[-1], *drop,
                                   drop - starts.begin()));
    }
    if (starts.back() != input.tensor.values.count()) {
      throw InputError(fmt::format("the last offset must be {}, the length of {}, not {}",
                                   input.tensor.values.count(), input.path, starts.back()));
    }
    return RowLayout(starts);
  });
}

}  // namespace rowbench::suite
