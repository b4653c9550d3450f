#include "bench/util/json_node.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "conformance/model/errors.hpp"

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

/// Holds the text to the limits, and puts `null` for each NaN and infinity. Lines keep their numbers.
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

using Json = nlohmann::json;

/// Short, and plain ASCII whatever the file holds.
std::string excerpt(const Json& value) {
  if (value.is_structured()) return value.is_array() ? "a list" : "an object";
  constexpr std::size_t longest = 80;
  const std::string text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

InputError syntax_error(std::string_view text, const Json::parse_error& error) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return InputError{"it is empty"};
  if (error.byte > text.size()) return InputError{"it is truncated: the JSON stops before its end"};
  const std::string_view before = text.substr(0, error.byte - 1), message = error.what();
  const bool is_encoding = message.find("ill-formed UTF-8") != std::string_view::npos;
  return InputError{fmt::format("it is not a JSON report, which must be UTF-8: line {} is not valid {}",
                                std::ranges::count(before, '\n') + 1, is_encoding ? "UTF-8" : "JSON")};
}

template <class Integer>
bool holds(const Json& value) {
  if (value.is_number_unsigned()) return std::in_range<Integer>(value.get<std::uint64_t>());
  if (value.is_number_integer()) return std::in_range<Integer>(value.get<std::int64_t>());
  if (!value.is_number_float()) return false;
  const double number = value.get<double>();  // Some tools rewrite 4 as 4.0.
  return number == std::trunc(number) && std::abs(number) <= 0x1p53 &&
         std::in_range<Integer>(static_cast<std::int64_t>(number));
}

/// Such as ".benchmarks[3].threads"; nothing if `target` is not within `value`.
std::optional<std::string> path_to(const Json* target, const Json& value) {
  if (&value == target) return "";
  if (!value.is_structured()) return std::nullopt;
  for (const auto& member : value.items()) {
    if (const std::optional<std::string> rest = path_to(target, member.value())) {
      return (value.is_array() ? '[' + member.key() + ']' : '.' + member.key()) + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string JsonNode::place() const {
  return value_ == document_.get() ? "the top level" : path_to(value_, *document_).value().substr(1);
}

JsonNode JsonNode::parse(std::string_view text) {
  const std::string strict = strict_json(text);
  try {
    const auto document = std::make_shared<const Json>(Json::parse(strict));
    return {document, *document};
  } catch (const Json::parse_error& error) {
    throw syntax_error(strict, error);
  } catch (const Json::out_of_range&) {
    throw InputError("it holds a number too large for a double");
  }
}

JsonNode JsonNode::at(std::string_view key) const {
  if (std::optional<JsonNode> node = find(key)) return std::move(*node);
  throw InputError(fmt::format("{} has no \"{}\"", place(), key));
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  require(value_->is_object(), "an object");
  const auto member = value_->find(key);
  if (member == value_->end()) return std::nullopt;
  return JsonNode(document_, *member);
}

std::vector<std::string> JsonNode::keys() const {
  require(value_->is_object(), "an object");
  std::vector<std::string> keys;
  for (const auto& member : value_->items()) keys.push_back(member.key());
  return keys;
}

std::vector<JsonNode> JsonNode::items() const {
  require(value_->is_array(), "a list");
  std::vector<JsonNode> items;
  items.reserve(value_->size());
  for (const Json& item : *value_) items.push_back({document_, item});
  return items;
}

bool JsonNode::is_null() const { return value_->is_null(); }

bool JsonNode::is_true(std::string_view key) const {
  const std::optional<JsonNode> node = find(key);
  return node && !node->value_->is_number() && !node->is_null() && node->as<bool>();
}

template <class T>
T JsonNode::as() const {
  if constexpr (std::same_as<T, bool>) {
    require(value_->is_boolean(), "true or false");
  } else if constexpr (std::integral<T>) {
    require(holds<T>(*value_), "a whole number within its range");
  } else if constexpr (std::floating_point<T>) {
    require(value_->is_number(), "a number");
  } else {
    require(value_->is_string(), "text");
  }
  return value_->get<T>();
}

void JsonNode::require(bool condition, std::string_view expected) const {
  if (!condition)
    throw InputError(fmt::format("{} is {}, but should be {}", place(), excerpt(*value_), expected));
}

template bool JsonNode::as() const;
template int JsonNode::as() const;
template std::int64_t JsonNode::as() const;
template std::uint64_t JsonNode::as() const;
template double JsonNode::as() const;
template std::string JsonNode::as() const;

}  // namespace rowbench::suite
