#include "bench/report/json_text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

/// What `>` writes in Windows PowerShell. The byte-order mark tells iconv the order.
std::string from_utf16(std::string_view bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("this system cannot convert its UTF-16");
  std::string text(bytes.size() / 2 * 3, '\0');
  char *in = const_cast<char*>(bytes.data()), *out = text.data();
  std::size_t in_left = bytes.size(), out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  const bool stops_short = errno == EINVAL;
  iconv_close(converter);
  if (in_left > 0)
    throw InputError(stops_short ? "it is truncated within a character" : "it is not valid UTF-16");
  text.resize(text.size() - out_left);
  return text;
}

void require_object(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) throw InputError("it is empty");
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("it is not text in UTF-8, or in UTF-16 with a byte-order mark");
  }
  if (text[first] != '{') throw InputError("it is not a JSON report, which begins with '{'");
}

/// Of the quoted string at the front.
std::size_t string_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

/// Of the first character, and the digits and separators that follow it.
std::size_t plain_length(std::string_view text) {
  const auto is_plain = [](char c) { return (c >= '0' && c <= ':') || c == '.' || c == ',' || c == ' '; };
  return std::find_if_not(text.begin() + 1, text.end(), is_plain) - text.begin();
}

/// Of the NaN or infinity at the front, or 0. Old versions of Google Benchmark spell them as C does.
std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "Infinity", "nan", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

std::string from_utf8(std::string_view text) {
  require_object(text);
  std::string strict;
  strict.reserve(text.size());
  std::ptrdiff_t commas = 0;
  for (int depth = 0; !text.empty();) {
    const char first = text.front();
    if (first == '}' || first == ']') --depth;
    if ((first == '{' || first == '[') && ++depth > json_depth_limit) {
      throw InputError(fmt::format("it nests deeper than the limit of {} levels", json_depth_limit));
    }
    if (const std::size_t length = non_finite_length(text); length > 0) {
      strict += "null";
      text.remove_prefix(length);
    } else {
      const std::string_view token = text.substr(0, first == '"' ? string_length(text) : plain_length(text));
      if (first != '"') commas += std::count(token.begin(), token.end(), ',');
      if (commas >= json_value_limit)
        throw InputError(fmt::format("it holds more than the limit of {} values", json_value_limit));
      strict += token;
      text.remove_prefix(token.size());
    }
  }
  return strict;
}

}  // namespace

std::string strict_json(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return from_utf8(from_utf16(bytes));
  return from_utf8(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

}  // namespace rowbench::suite
