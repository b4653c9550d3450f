#include "bench/util/flags.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdint>

#include "conformance/model/names.hpp"

namespace rowbench::suite {

void Flags::choice(const Option& option, const std::vector<std::string>& choices, Store store) {
  add(option, Count::one, [choices, store = std::move(store), flag = option.name](const std::string& value) {
    if (!contains(choices, value)) throw unknown_name("value of " + flag, value, choices);
    store(value);
  });
}

template <class Number>
Number Flags::parse_number(const std::string& flag, const std::string& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || *end != '\0' || text.starts_with('-') || !std::isfinite(value)) {
    throw InputError(fmt::format("{} takes a {}number that is not negative, not '{}'", flag,
                                 std::is_integral_v<Number> ? "whole " : "", text));
  }
  return value;
}

template int Flags::parse_number(const std::string&, const std::string&);
template std::uint64_t Flags::parse_number(const std::string&, const std::string&);
template double Flags::parse_number(const std::string&, const std::string&);

}  // namespace rowbench::suite
