#include "bench/cases/data_files/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

constexpr std::size_t piece_length = 1 << 16;
constexpr std::size_t longest_line = 16 << 20;

constexpr auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

}  // namespace

bool LineReader::advance() {
  while (const std::optional<std::string_view> line = next_line()) {
    allowed_bytes_ -= std::ssize(*line) + 1;
    if (allowed_bytes_ < 0)
      throw InputError("it has over " + std::to_string(spare_mib) +
                       " MiB of blank lines, spaces and comments");
    split(++number_ == 1 ? without_byte_order_mark(*line) : *line);
    if (!words_.empty()) return true;
  }
  return false;
}

std::optional<std::string_view> LineReader::next_line() {
  if (line_start_ == buffer_.size() && !refill()) return std::nullopt;
  if (std::exchange(after_carriage_return_, false) && buffer_[line_start_] == '\n') {
    if (++line_start_ == buffer_.size() && !refill()) return std::nullopt;
  }
  std::size_t length = 0;
  do {
    const std::string_view rest = std::string_view(buffer_).substr(line_start_);
    length = std::find_if(rest.begin() + length, rest.end(), ends_line) - rest.begin();
    if (length < rest.size()) {
      after_carriage_return_ = rest[length] == '\r';
      line_start_ += length + 1;
      return rest.substr(0, length);
    }
    if (length > longest_line) throw InputError("the next line is longer than 16 MiB");
  } while (refill());
  return std::string_view(buffer_).substr(std::exchange(line_start_, buffer_.size()));
}

bool LineReader::refill() {
  buffer_.erase(0, std::exchange(line_start_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + piece_length);
  buffer_.resize(kept + stream_.read(std::as_writable_bytes(std::span(buffer_).subspan(kept))));
  return buffer_.size() > kept;
}

void LineReader::split(std::string_view line) {
  words_.clear();
  for (auto end = line.begin();;) {
    const auto begin = std::find_if_not(end, line.end(), is_blank);
    if (begin == line.end()) return;
    end = std::find_if(begin, line.end(), is_blank);
    words_.emplace_back(begin, end - begin);
  }
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

}  // namespace rowbench::suite
