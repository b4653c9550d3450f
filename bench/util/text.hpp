// Figures and tables as text, and anybody's text made harmless where it is shown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rowbench::suite {

/// Three significant digits and a unit: "713 us".
std::string format_time(double nanoseconds);

/// "3011", "45.2", "0.318": at least three significant digits, and no exponent.
std::string format_figure(double value);

/// "3011 GB/s"
inline std::string format_rate(double bytes_per_second) {
  return format_figure(bytes_per_second / 1e9) + " GB/s";
}

/// A ratio as a change: 0.88 is "-12.0%".
std::string format_change(double ratio);

/// "5", "4.1K", "268M"
std::string format_compact(double value);

/// "1 case", "2 cases"
std::string count_of(std::size_t count, std::string_view noun);

inline std::string first_line(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

/// Lines up cells in columns. `alignment` has an 'l' or an 'r' for each column.
std::string format_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

/// Safe as XML or HTML text, and as a quoted attribute's value.
std::string escape_markup(std::string_view text);

/// Each byte that is no part of a UTF-8 character becomes `\xff` or the like.
std::string valid_utf8(std::string_view text);

/// One line of valid UTF-8 that a terminal shows and does not obey: control characters become `\x1b` and the
/// like. Past 1,000 characters it is cut, lest one name pad every row of a table.
std::string display_text(std::string_view text);

/// As `display_text`, but of any length, and newlines are kept.
std::string display_lines(std::string_view text);

/// Each line of the text as `display_text` gives it, indented by two spaces and ended by a newline.
std::string indented_lines(std::string_view text);

}  // namespace rowbench::suite
