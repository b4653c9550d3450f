#pragma once

#include <optional>
#include <vector>

#include "bench/cases/data_files/byte_stream.hpp"

namespace rowbench::suite {

/// The lines of a stream of text, each as its words. Lines may end in LF, CRLF or CR, and a UTF-8 byte-order
/// mark is passed over.
class LineReader {
 public:
  explicit LineReader(ByteStream& stream) : stream_(stream) {}

  /// Moves to the next line that has a word, and returns false if there is none. Throws InputError.
  bool advance();
  /// The current line's words, which last until the next `advance`.
  std::span<const std::string_view> words() const { return words_; }
  /// The current line's number, from 1; at the end, the last line's.
  std::int64_t number() const { return number_; }
  /// Says that so many of the current words are data. Other text is limited, since a small gzip file can hold
  /// minutes' worth of blank lines.
  void count_as_data(std::size_t words) {
    allowed_bytes_ += static_cast<std::int64_t>(words) * bytes_per_datum;
  }

 private:
  static constexpr std::int64_t spare_mib = 32, bytes_per_datum = 256;

  std::optional<std::string_view> next_line();
  /// Drops the lines that are done with, and reads on. Returns false at the end of the stream.
  bool refill();
  void split(std::string_view line);

  ByteStream& stream_;
  std::string buffer_;
  std::size_t line_start_ = 0;
  bool after_carriage_return_ = false;
  std::int64_t number_ = 0;
  std::int64_t allowed_bytes_ = spare_mib << 20;
  std::vector<std::string_view> words_;
};

/// Text without the UTF-8 byte-order mark that it may open with.
std::string_view without_byte_order_mark(std::string_view text);

}  // namespace rowbench::suite
