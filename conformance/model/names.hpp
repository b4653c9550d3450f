// Looking things up by a name that the user typed.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

template <class Range>
std::vector<std::string> names_of(const Range& named) {
  std::vector<std::string> names;
  names.reserve(named.size());
  for (const auto& item : named) names.push_back(item.name);
  return names;
}

/// "unknown type 'f31'; the choices are i16, u16, ...", with each choice once.
inline InputError unknown_name(std::string_view kind, std::string_view name,
                               const std::vector<std::string>& choices) {
  std::string message = "unknown " + std::string(kind) + " '" + std::string(name) + "'; the choices are";
  for (auto choice = choices.begin(); choice != choices.end(); ++choice) {
    if (std::find(choices.begin(), choice, *choice) != choice) continue;
    message += (choice == choices.begin() ? " " : ", ") + *choice;
  }
  return InputError{message};
}

template <class Range>
auto& find_named(Range& named, std::string_view name, std::string_view kind) {
  for (auto& item : named) {
    if (item.name == name) return item;
  }
  throw unknown_name(kind, name, names_of(named));
}

}  // namespace rowbench::suite
