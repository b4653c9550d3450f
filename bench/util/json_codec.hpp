// Values to and from JSON: numbers, text, optionals, vectors, maps of text, and structs with ROWBENCH_FIELDS.
#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/util/json_fields.hpp"
#include "bench/util/json_node.hpp"

namespace rowbench::suite {

using Json = nlohmann::ordered_json;

template <class T, template <class...> class Container>
concept IsA = std::same_as<T, Container<typename T::value_type>>;

template <class T>
Json encode(T& value) {
  Json json;
  if constexpr (IsA<T, std::optional>) {
    if (value) json = encode(*value);
  } else if constexpr (IsA<T, std::vector>) {
    json = Json::array();
    for (auto& item : value) json.push_back(encode(item));
  } else if constexpr (requires { value.for_each_field(0); }) {
    value.for_each_field(
        [&](std::string_view name, auto& field) { json[std::string(name)] = encode(field); });
  } else {
    json = value;
  }
  if constexpr (requires { value.for_each_optional_field(0); }) {
    value.for_each_optional_field([&](std::string_view name, auto& field) {
      if (field) json[std::string(name)] = encode(field);
    });
  }
  return json;
}

/// Bytes that are not UTF-8, which a reason or a file's name may have, become U+FFFD.
inline std::string text_of(const Json& json, int indent = -1, bool in_ascii = false) {
  return json.dump(indent, ' ', in_ascii, Json::error_handler_t::replace);
}

inline void require_within(const JsonNode& node, NumberRange range) {
  if (const auto value = node.as<double>(); value < range.least || value > range.most)
    node.require(false, fmt::format("between {} and {}", range.least, range.most));
}

/// Throws InputError, saying where and what is wrong.
template <class T>
void decode(const JsonNode& node, T& value, std::optional<NumberRange> range = {}) {
  if constexpr (requires { T::number_range; }) range = T::number_range;
  if constexpr (IsA<T, std::optional>) {
    if (!node.is_null()) decode(node, value.emplace(), range);
  } else if constexpr (IsA<T, std::vector>) {
    for (const JsonNode& item : node.items()) decode(item, value.emplace_back(), range);
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (const std::string& key : node.keys()) decode(node.at(key), value[key]);
  } else if constexpr (requires { value.for_each_field(0); }) {
    value.for_each_field([&](std::string_view name, auto& field) { decode(node.at(name), field, range); });
  } else {
    value = node.as<T>();
    if (std::is_arithmetic_v<T> && !std::same_as<T, bool> && range) require_within(node, *range);
  }
  if constexpr (requires { value.for_each_optional_field(0); }) {
    value.for_each_optional_field([&](std::string_view name, auto& field) {
      if (const std::optional<JsonNode> found = node.find(name)) decode(*found, field, range);
    });
  }
}

std::string encode_text(auto value) { return text_of(encode(value)); }

template <class T>
T decode_text(std::string_view text) {
  T value{};
  decode(JsonNode::parse(text), value);
  return value;
}

}  // namespace rowbench::suite
