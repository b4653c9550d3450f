#include "bench/cases/data_files/numbers.hpp"

#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdlib>

#include "bench/cases/data_files/messages.hpp"

namespace rowbench::suite {
namespace {

/// As std::from_chars, but on all of the word, which may have a plus sign.
template <class T>
std::errc parse_all(std::string_view word, T& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

/// Fortran marks an exponent with D or Q, and drops the letter from one of three digits.
std::string with_c_exponent(std::string_view word) {
  std::string text(word);
  const std::size_t mark = text.find_first_not_of("0123456789.", 1);
  if (mark == std::string::npos) return text;
  if (text.find_first_of("dDqQ") == mark) {
    text[mark] = 'e';
  } else if (text.find_first_of("+-", 1) == mark && text.find('.') < mark && text.size() == mark + 4) {
    text.insert(mark, "e");
  }
  return text;
}

double parse_real(std::string_view word) {
  double value = 0;
  if (parse_all(word, value) == std::errc{}) return value;
  const std::string text = with_c_exponent(word);
  const std::errc error = parse_all(text, value);
  if (error == std::errc{}) return value;
  if (error == std::errc::invalid_argument) throw InputError(excerpt(word) + " is not a number");
  value = std::strtod(text.c_str(), nullptr);  // It tells underflow, which is rounding, from overflow.
  if (std::isinf(value)) throw InputError(excerpt(word) + " is too large for f64");
  return value;
}

template <class T>
T parse_integer(std::string_view word) {
  if (T value = 0; parse_all(word, value) == std::errc{}) return value;
  const double real = parse_real(word);
  if (real != std::trunc(real)) throw InputError(excerpt(word) + " is not an integer");
  if (std::fabs(real) >= 0x1p53 || (std::unsigned_integral<T> && real < 0)) {  // Past 2^53 it may be rounded.
    throw InputError(excerpt(word) + " is out of range for an integer");
  }
  return static_cast<T>(real);
}

}  // namespace

template <class T>
T parse_number(std::string_view word) {
  if constexpr (std::integral<T>) {
    return parse_integer<T>(word);
  } else {
    return parse_real(word);
  }
}

template double parse_number(std::string_view);
template std::int64_t parse_number(std::string_view);
template std::uint64_t parse_number(std::string_view);

}  // namespace rowbench::suite
