// Reading JSON that anybody may have written. Everything throws InputError, saying where and what is wrong.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <optional>
#include <string_view>

namespace rowbench::suite {

/// A report nests 4 deep.
inline constexpr int json_depth_limit = 64;
/// A report of 10,000 cases has about 500,000 values. Each takes time and memory, however short its text.
inline constexpr std::ptrdiff_t json_value_limit = 10'000'000;

/// A value in a parsed document, which knows its place there.
class JsonNode {
 public:
  /// Takes the bare NaN and Infinity that Google Benchmark writes as `null`.
  static JsonNode parse(std::string_view text);

  JsonNode at(std::string_view key) const;
  std::optional<JsonNode> find(std::string_view key) const;
  std::vector<std::string> keys() const;
  std::vector<JsonNode> items() const;
  bool is_null() const;
  /// Whether the key is there, and is `true`. A number is not: a benchmark's counter may have any name.
  bool is_true(std::string_view key) const;

  /// For bool, int, std::int64_t, std::uint64_t, double and std::string.
  template <class T>
  T as() const;

  /// The value of a key that need not be there.
  template <class T>
  T value_or(std::string_view key, const T& fallback) const {
    const std::optional<JsonNode> node = find(key);
    return node ? node->as<T>() : fallback;
  }

  /// Unless the condition holds, throws such as "benchmarks[3].threads is -1, but should be `expected`".
  void require(bool condition, std::string_view expected) const;

 private:
  JsonNode(std::shared_ptr<const nlohmann::json> document, const nlohmann::json& value)
      : document_(std::move(document)), value_(&value) {}

  /// Searches the document, so it is only for errors.
  std::string place() const;

  std::shared_ptr<const nlohmann::json> document_;
  const nlohmann::json* value_;
};

}  // namespace rowbench::suite
