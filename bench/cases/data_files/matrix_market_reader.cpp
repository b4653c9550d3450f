#include <fmt/format.h>

#include <algorithm>
#include <concepts>

#include "bench/cases/data_files/line_reader.hpp"
#include "bench/cases/data_files/matrix_market.hpp"
#include "bench/cases/data_files/matrix_market_banner.hpp"
#include "bench/cases/data_files/messages.hpp"
#include "bench/cases/data_files/numbers.hpp"
#include "bench/cases/data_files/sparse.hpp"

namespace rowbench::suite {
namespace {

using Words = std::span<const std::string_view>;
using Field = Banner::Field;
using Symmetry = Banner::Symmetry;

constexpr std::int64_t most_rows_or_columns = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t most_entries = std::int64_t{1} << 50;

std::int64_t parse_within(std::string_view word, std::int64_t least, std::int64_t most,
                          std::string_view what) {
  const auto value = parse_number<std::int64_t>(word);
  if (value >= least && value <= most) return value;
  throw InputError(fmt::format("{} {} is out of range ({} to {})", what, value, least, most));
}

class Reader {
 public:
  explicit Reader(ByteStream& stream) : lines_(stream), most_bytes_(stream.most_bytes()) {}

  FileTensor read() {
    at_line([&] { read_header(); });
    if (banner_.field == Field::integer) return read_body<std::int64_t>();
    if (banner_.field == Field::unsigned_integer) return read_body<std::uint64_t>();
    return read_body<double>();
  }

 private:
  bool coordinate() const { return banner_.layout == Banner::Layout::coordinate; }
  bool mirrored() const { return banner_.symmetry != Symmetry::general; }

  /// Runs `work`, and puts the number of the line that it reached before the cause of its failure.
  template <class Work>
  void at_line(Work work) {
    try {
      work();
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", lines_.number(), error.what()));
    }
  }

  /// The words of the next line that has any before a comment; none at the end of the file.
  Words next_words() {
    while (lines_.advance()) {
      const Words words = lines_.words();
      const auto comment = std::find_if(words.begin(), words.end(), [](auto word) { return word[0] == '%'; });
      lines_.count_as_data(comment - words.begin());
      if (comment != words.begin()) return words.first(comment - words.begin());
    }
    return {};
  }

  static void require_form(Words words, std::size_t count, std::string_view form) {
    if (words.size() == count) return;
    throw InputError(
        fmt::format("expected '{}', and found {} word{}", form, words.size(), words.size() == 1 ? "" : "s"));
  }

  void read_header() {
    lines_.advance();
    banner_ = Banner::parse(lines_.words());
    const Words sizes = next_words();
    if (sizes.empty()) throw InputError("it is truncated: it ends before the line that gives its size");
    require_form(sizes, coordinate() ? 3 : 2, coordinate() ? "ROWS COLUMNS ENTRIES" : "ROWS COLUMNS");
    rows_ = parse_within(sizes[0], 0, most_rows_or_columns, "the row count");
    columns_ = parse_within(sizes[1], 0, most_rows_or_columns, "the column count");
    if (mirrored() && rows_ != columns_) {
      throw InputError(fmt::format("a matrix with a symmetry is square, not {} by {}", rows_, columns_));
    }
    declared_ = coordinate() ? parse_within(sizes[2], 0, most_entries, "the entry count") : array_entries();
    // A line takes a digit and its end at the least, so a false count cannot cause a large allocation.
    possible_ = std::min(declared_, most_bytes_ / 2);
    const std::int64_t bytes_each = coordinate() ? assembly_bytes_per_entry : 2 * size_of(Type::f64);
    require_memory(possible_ * (mirrored() ? 2 : 1) * bytes_each, fmt::format("its {} entries", declared_));
  }

  /// An array with a symmetry lists its lower triangle, and a skew one leaves out the diagonal.
  std::int64_t array_entries() const {
    const std::int64_t all = count_items(Dimensions{rows_, columns_});
    if (!mirrored()) return all;
    return (banner_.symmetry == Symmetry::skew ? all - rows_ : all + rows_) / 2;
  }

  template <class Take>
  void for_each_entry(Take take) {
    at_line([&] {
      for (std::int64_t done = 0; done < declared_; ++done) {
        const Words words = next_words();
        if (words.empty()) {
          throw InputError(
              fmt::format("it is truncated: it ends after {} of its {} entries", done, declared_));
        }
        take(words);
      }
      if (!next_words().empty()) {
        throw InputError(fmt::format("it has more entries than the {} that it declares", declared_));
      }
    });
  }

  /// The value across the diagonal.
  template <class T>
  T mirror_of(T value) const {
    if (banner_.symmetry != Symmetry::skew) return value;
    if constexpr (!std::integral<T>) {
      return -value;
    } else {
      if (T negated = 0; !__builtin_sub_overflow(0, value, &negated)) return negated;
      throw InputError(fmt::format("{} cannot hold the negative of {}", name_of(type_of(Tag<T>{})), value));
    }
  }

  template <class T>
  FileTensor read_body() {
    return coordinate() ? read_coordinates<T>() : read_array<T>();
  }

  template <class T>
  FileTensor read_coordinates() {
    const bool pattern = banner_.field == Field::pattern;
    std::vector<Entry<T>> entries;
    entries.reserve(possible_ * (mirrored() ? 2 : 1));
    for_each_entry([&](Words words) {
      require_form(words, pattern ? 2 : 3, pattern ? "ROW COLUMN" : "ROW COLUMN VALUE");
      const auto row = static_cast<std::int32_t>(parse_within(words[0], 1, rows_, "row") - 1);
      const auto column = static_cast<std::int32_t>(parse_within(words[1], 1, columns_, "column") - 1);
      const T value = pattern ? 1 : parse_number<T>(words[2]);
      if (banner_.symmetry == Symmetry::skew && row == column && value != 0) {
        throw InputError("a skew-symmetric matrix has only zeros on its diagonal");
      }
      entries.push_back({{row, column}, value});
      if (mirrored() && row != column) entries.push_back({{column, row}, mirror_of(value)});
    });
    return assemble({rows_, columns_}, std::move(entries));
  }

  template <class T>
  FileTensor read_array() {
    const Array listed(type_of(Tag<T>{}), possible_);
    std::int64_t count = 0;
    for_each_entry([&](Words words) {
      require_form(words, 1, "VALUE");
      if (count == possible_) throw InputError("it grew while it was read");
      listed.data<T>()[count++] = parse_number<T>(words[0]);
    });
    const Dimensions dimensions{rows_, columns_};
    return {dimensions, mirrored() ? unfold<T>(listed) : to_row_major(listed, dimensions)};
  }

  /// The whole matrix, from its lower triangle listed column by column.
  template <class T>
  Array unfold(const Array& triangle) const {
    Array whole(triangle.type(), rows_ * rows_);
    const auto at = [&](std::int64_t row, std::int64_t column) {
      return whole.data<T>() + row * rows_ + column;
    };
    const T* next = triangle.data<T>();
    for (std::int64_t j = 0; j < rows_; ++j) {
      *at(j, j) = banner_.symmetry == Symmetry::skew ? 0 : *next++;
      for (std::int64_t i = j + 1; i < rows_; ++i, ++next) {
        *at(i, j) = *next;
        *at(j, i) = mirror_of(*next);
      }
    }
    return whole;
  }

  LineReader lines_;
  std::int64_t most_bytes_;
  Banner banner_{};
  std::int64_t rows_ = 0, columns_ = 0;
  std::int64_t declared_ = 0;  ///< The entries that the header promises.
  std::int64_t possible_ = 0;  ///< As many of those as the file has room for.
};

}  // namespace

FileTensor read_matrix_market(ByteStream& stream) { return Reader(stream).read(); }

}  // namespace rowbench::suite
