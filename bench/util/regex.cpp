#include "bench/util/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

std::string message_of(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR bytes_of(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

Regex::Regex(std::string_view pattern) {
  constexpr std::uint32_t ecmascript =
      PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY | PCRE2_MATCH_UNSET_BACKREF;
  int error = 0;
  std::size_t offset = 0;
  code_ = {pcre2_compile(bytes_of(pattern), pattern.size(), ecmascript | PCRE2_MATCH_INVALID_UTF, &error,
                         &offset, nullptr),
           pcre2_code_free};
  if (!code_)
    throw InputError("the filter is not a regular expression that can be used: " + message_of(error));
}

std::optional<std::string_view> Regex::find(std::string_view text) const {
  const std::shared_ptr<pcre2_match_data> match(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const int status = pcre2_match(code_.get(), bytes_of(text), text.size(), 0, 0, match.get(), nullptr);
  if (status == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (status < 0)
    throw InputError("the filter backtracks too much (" + message_of(status) +
                     "); simplify it, above all any repeat within a repeat");
  const std::size_t* ends = pcre2_get_ovector_pointer(match.get());
  return text.substr(ends[0], ends[1] - ends[0]);
}

}  // namespace rowbench::suite
