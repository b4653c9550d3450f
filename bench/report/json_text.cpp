#include "bench/report/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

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

}  // namespace

std::string strict_json(std::string_view text) {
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

}  // namespace rowbench::suite
