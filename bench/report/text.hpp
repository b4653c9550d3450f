// Figures and tables as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rowbench::suite {

/// Three significant digits and a unit: "713 us".
std::string format_time(double nanoseconds);

/// "3011", "45.2", "0.318": at least three significant digits, and no exponent.
std::string format_figure(double value);

/// "1 case", "2 cases"
std::string count_of(std::size_t count, std::string_view noun);

inline std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

/// Lines up cells in columns. `alignment` has an 'l' or an 'r' for each column.
std::string format_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

/// Safe as XML or HTML text, and as a quoted attribute's value.
std::string escape_markup(std::string_view text);

}  // namespace rowbench::suite
