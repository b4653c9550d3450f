#pragma once

#include <string>
#include <string_view>

namespace rowbench::suite {

/// A report nests 4 deep.
inline constexpr int json_depth_limit = 64;
/// A report of 10,000 cases has about 500,000 values. Each takes time and memory, however short its text.
inline constexpr std::ptrdiff_t json_value_limit = 10'000'000;

/// Puts `null` for the bare NaN and Infinity that Google Benchmark writes. Lines keep their numbers. Throws
/// InputError for a text that is past a limit.
std::string strict_json(std::string_view text);

}  // namespace rowbench::suite
