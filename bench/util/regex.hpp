#pragma once

#include <memory>
#include <optional>
#include <string_view>

struct pcre2_real_code_8;

namespace rowbench::suite {

/// A regular expression in PCRE2's ECMAScript mode. Bytes that are no part of a UTF-8 character match
/// nothing.
class Regex {
 public:
  /// Throws InputError for a bad pattern.
  explicit Regex(std::string_view pattern);

  /// The first match. Throws InputError for a search that would take too long.
  std::optional<std::string_view> find(std::string_view text) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace rowbench::suite
