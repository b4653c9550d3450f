#include "bench/cases/data_files/npy_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "bench/cases/data_files/messages.hpp"

namespace rowbench::suite {
namespace {

constexpr std::size_t most_axes = 64;  // NumPy's own limit.

class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    std::set<std::string> keys;
    list("{", "}", [&] { keys.insert(entry(header)); });
    skip_spaces();
    if (!rest_.empty()) malformed("the header's end");
    for (const char* key : {"descr", "fortran_order", "shape"}) {
      if (!keys.contains(key)) throw InputError(fmt::format("its header lacks '{}'", key));
    }
    return header;
  }

 private:
  /// Stores one entry of the dictionary, and returns its key.
  std::string entry(NpyHeader& header) {
    std::string key = string();
    expect(":");
    if (key == "descr") {
      if (take("[")) throw InputError("it holds records with named fields; save one field at a time");
      header.descr = string();
    } else if (key == "fortran_order") {
      header.fortran_order = take("True");
      if (!header.fortran_order && !take("False")) malformed("True or False");
    } else if (key == "shape") {
      header.shape.clear();
      list("(", ")", [&] { header.shape.push_back(length()); });
      if (header.shape.size() > most_axes) throw InputError(fmt::format("it has over {} axes", most_axes));
    } else {
      throw InputError("its header has the unknown key " + excerpt(key));
    }
    return key;
  }

  /// Items between brackets, with commas between them and perhaps after the last.
  template <class ReadItem>
  void list(std::string_view opening, std::string_view closing, ReadItem read_item) {
    expect(opening);
    while (!take(closing)) {
      read_item();
      if (!take(",")) return expect(closing);
    }
  }

  std::string string() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) malformed("a string");
    std::string text(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::int64_t length() {
    skip_spaces();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{} || value < 0) malformed("a length from 0 to 2^63");
    rest_.remove_prefix(end - rest_.data());
    take("L");  // Python 2 marked long integers.
    return value;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view word) {
    skip_spaces();
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  void expect(std::string_view word) {
    if (!take(word)) malformed(excerpt(word));
  }

  [[noreturn]] void malformed(std::string_view expected) const {
    throw InputError(fmt::format("its header is malformed: expected {} at {}", expected, excerpt(rest_)));
  }

  std::string_view rest_;
};

}  // namespace

NpyHeader NpyHeader::parse(std::string_view text) { return HeaderParser(text).parse(); }

std::string NpyHeader::text() const {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", descr,
                     fortran_order ? "True" : "False", format_dimensions(shape));
}

}  // namespace rowbench::suite
