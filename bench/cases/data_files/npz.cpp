#include "bench/cases/data_files/npz.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/cases/data_files/convert.hpp"
#include "bench/cases/data_files/messages.hpp"
#include "bench/cases/data_files/npy.hpp"
#include "bench/cases/data_files/sparse.hpp"

namespace rowbench::suite {
namespace {

using Indices = std::vector<std::int64_t>;

/// The arrays of an archive, by the names that NumPy gives them.
class Arrays {
 public:
  explicit Arrays(ByteStream& stream) : archive_(stream) {
    for (const std::string& name : archive_.names()) {
      if (name.ends_with(ending)) names_.push_back(name.substr(0, name.size() - ending.size()));
    }
    if (names_.empty()) throw InputError("it is a zip archive with no .npy in it, and so no .npz; unpack it");
  }

  const std::vector<std::string>& names() const { return names_; }
  bool has(const std::string& name) const { return std::count(names_.begin(), names_.end(), name) > 0; }

  std::string listing() const {
    constexpr std::size_t most = 8;
    std::string text;
    for (std::size_t i = 0; i < std::min(names_.size(), most); ++i)
      text += (i > 0 ? ", " : "") + excerpt(names_[i]);
    return names_.size() > most ? text + ", ..." : text;
  }

  template <class Read>
  auto read(const std::string& name, Read read_stream) const {
    if (!has(name)) throw InputError(fmt::format("it has no array {}, only {}", excerpt(name), listing()));
    return about_file("array " + excerpt(name), [&] {
      ByteStream stream = archive_.open(name + std::string(ending));
      if (!stream.opening().starts_with(npy_magic)) throw InputError("it is not .npy");
      return read_stream(stream);
    });
  }

  Indices indices(const std::string& name) const {
    const Array array = read(name, [](ByteStream& stream) { return converted(read_npy(stream), Type::i64); });
    return {array.data<std::int64_t>(), array.data<std::int64_t>() + array.count()};
  }

 private:
  static constexpr std::string_view ending = ".npy";

  ZipArchive archive_;
  std::vector<std::string> names_;
};

void require_length(std::string_view name, std::int64_t length, std::int64_t expected) {
  if (length == expected) return;
  throw InputError(fmt::format("array '{}' has the length {}, but should have {}", name, length, expected));
}

/// Finds the place of each stored value of a matrix in one of SciPy's formats.
class SciPyMatrix {
 public:
  /// Hears of a row, a column, and the index of the value there.
  using Visit = std::function<void(std::int64_t, std::int64_t, std::int64_t)>;

  explicit SciPyMatrix(const Arrays& arrays)
      : arrays_(arrays),
        format_(arrays.read("format", read_npy_word)),
        shape_(arrays.indices("shape")),
        data_(arrays.read("data", read_npy)) {
    const auto fits = [](std::int64_t length) { return length >= 0 && length <= largest_index; };
    if (shape_.size() != 2 || !fits(shape_[0]) || !fits(shape_[1]))
      throw InputError("its sparse matrix must have two axes, each of up to 2^31 - 1");
  }

  /// Repeats are summed in the widest type of the values' kind, and the result has their own type.
  FileTensor tensor() const {
    FileTensor matrix = assemble_from(data_, shape_, "its entries", [&](const auto* values, auto& entries) {
      for_each_value([&](std::int64_t row, std::int64_t column, std::int64_t item) {
        // The zeros of a diagonal are padding, which SciPy's own conversions drop too.
        if (format_ != "dia" || values[item] != 0) entries.push_back({position(row, column), values[item]});
      });
    });
    matrix.values = converted(matrix, data_.values.type());
    return matrix;
  }

 private:
  static constexpr std::int64_t largest_index = std::numeric_limits<std::int32_t>::max();

  Position position(std::int64_t row, std::int64_t column) const {
    if (row >= 0 && row < shape_[0] && column >= 0 && column < shape_[1])
      return {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column)};
    throw InputError(
        fmt::format("the index ({}, {}) is outside the shape {}", row, column, format_dimensions(shape_)));
  }

  void require_axes(std::size_t count) const {
    if (data_.dimensions.size() == count) return;
    throw InputError(fmt::format("array 'data' has the shape {}, which does not suit the format {}",
                                 format_dimensions(data_.dimensions), format_));
  }

  void for_each_value(const Visit& visit) const {
    if (format_ == "coo") return coordinates(visit);
    if (format_ == "dia") return diagonals(visit);
    if (format_ == "bsr") return blocks(visit);
    if (format_ != "csr" && format_ != "csc") {
      throw InputError(fmt::format("its sparse format is {}; rowbench reads csr, csc, coo, bsr and dia",
                                   excerpt(format_)));
    }
    require_axes(1);
    if (format_ == "csr") return compressed(shape_[0], visit);
    compressed(shape_[1], [&](auto column, auto row, auto item) { visit(row, column, item); });
  }

  void coordinates(const Visit& visit) const {
    require_axes(1);
    const Indices rows = arrays_.indices("row"), columns = arrays_.indices("col");
    require_length("row", std::ssize(rows), data_.dimensions[0]);
    require_length("col", std::ssize(columns), data_.dimensions[0]);
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) visit(rows[i], columns[i], i);
  }

  void compressed(std::int64_t lines, const Visit& visit) const {
    const Indices starts = arrays_.indices("indptr"), indices = arrays_.indices("indices");
    require_length("indptr", std::ssize(starts), lines + 1);
    require_length("indices", std::ssize(indices), data_.dimensions[0]);
    if (starts.front() != 0 || starts.back() > std::ssize(indices) ||
        !std::is_sorted(starts.begin(), starts.end())) {
      throw InputError(fmt::format("array 'indptr' must rise from 0 to at most {}", indices.size()));
    }
    for (std::int64_t line = 0; line < lines; ++line) {
      for (std::int64_t i = starts[line]; i < starts[line + 1]; ++i) visit(line, indices[i], i);
    }
  }

  void blocks(const Visit& visit) const {
    require_axes(3);
    const std::int64_t height = data_.dimensions[1], width = data_.dimensions[2];
    if (height == 0 || width == 0 || shape_[0] % height != 0 || shape_[1] % width != 0) {
      throw InputError(fmt::format("blocks of {} by {} do not tile the shape {}", height, width,
                                   format_dimensions(shape_)));
    }
    compressed(shape_[0] / height, [&](std::int64_t row, std::int64_t column, std::int64_t block) {
      if (column < 0 || column >= shape_[1] / width)
        throw InputError(
            fmt::format("the block column {} is outside the shape {}", column, format_dimensions(shape_)));
      for (std::int64_t i = 0; i < height * width; ++i)
        visit(row * height + i / width, column * width + i % width, block * height * width + i);
    });
  }

  void diagonals(const Visit& visit) const {
    require_axes(2);
    const Indices offsets = arrays_.indices("offsets");
    require_length("offsets", std::ssize(offsets), data_.dimensions[0]);
    const std::int64_t length = data_.dimensions[1];
    for (std::int64_t diagonal = 0; diagonal < std::ssize(offsets); ++diagonal) {
      const std::int64_t offset = std::clamp(offsets[diagonal], -largest_index, largest_index);
      const std::int64_t end = std::min({length, shape_[1], shape_[0] + offset});
      for (std::int64_t column = std::max<std::int64_t>(offset, 0); column < end; ++column)
        visit(column - offset, column, diagonal * length + column);
    }
  }

  const Arrays& arrays_;
  std::string format_;
  Dimensions shape_;
  FileTensor data_;
};

}  // namespace

FileTensor read_npz(ByteStream& stream, const std::string& array_name) {
  const Arrays arrays(stream);
  if (!array_name.empty()) return arrays.read(array_name, read_npy);
  if (arrays.has("format") && arrays.has("shape")) return SciPyMatrix(arrays).tensor();
  if (arrays.names().size() == 1) return arrays.read(arrays.names().front(), read_npy);
  throw InputError(fmt::format("it holds the arrays {}; choose one as FILE.npz:NAME", arrays.listing()));
}

}  // namespace rowbench::suite
