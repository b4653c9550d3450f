#pragma once

#include <string_view>

namespace rowbench::suite {

/// A number as C, Python or Fortran prints it: `-.5`, `+1E3`, `1.0D-3`, `0.1+101`, `inf`, `NaN`. T is double,
/// std::int64_t or std::uint64_t; an integer may be written as a real, such as `1e+05`. Throws InputError if
/// the word is no number, or one that T cannot hold.
template <class T>
T parse_number(std::string_view word);

}  // namespace rowbench::suite
