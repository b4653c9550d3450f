// Markup in which text from a report can only ever be text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <type_traits>

#include "bench/util/text.hpp"

namespace rowbench::suite::page {

/// HTML or SVG. It is made by `html`, which escapes every argument that is not already markup.
class Html {
 public:
  Html() = default;
  /// For the program's own text alone.
  static Html verbatim(std::string markup) {
    Html made;
    made.markup_ = std::move(markup);
    return made;
  }

  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return std::move(first += second); }

 private:
  std::string markup_;
};

template <class T>
using Escaped = std::conditional_t<std::is_arithmetic_v<T>, T, std::string>;

template <class T>
Escaped<T> escaped(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, Html>) {
    return value.markup();
  } else {
    return escape_markup(value);
  }
}

/// html("<td>{}</td>", name). The pattern must be a literal, and must quote its attributes.
template <class... Arguments>
Html html(fmt::format_string<Escaped<Arguments>...> pattern, const Arguments&... arguments) {
  return Html::verbatim(fmt::format(pattern, escaped(arguments)...));
}

inline Html text(std::string_view plain) { return Html::verbatim(escape_markup(plain)); }

}  // namespace rowbench::suite::page
