#pragma once

#include <functional>
#include <string>

namespace rowbench::suite {

/// Says whether a name holds a match of an ECMAScript regular expression; any name does of an empty one.
/// Throws InputError for a bad pattern, and so does the result, for a search that would take too long.
std::function<bool(const std::string&)> name_filter(const std::string& pattern);

}  // namespace rowbench::suite
