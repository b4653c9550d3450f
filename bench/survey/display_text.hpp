// Text from a report or a file's name, made harmless where it is shown.
#pragma once

#include <string>
#include <string_view>

namespace rowbench::suite {

/// Each byte that is no part of a UTF-8 character becomes `\xff` or the like.
std::string valid_utf8(std::string_view text);

/// One line of valid UTF-8 that a terminal shows and does not obey: control characters become `\x1b` and the
/// like. Past 1,000 bytes it is cut, lest one name pad every row of a table.
std::string display_text(std::string_view text);

/// As `display_text`, but of any length, and newlines are kept.
std::string display_lines(std::string_view text);

/// Each line of the text as `display_text` gives it, indented by two spaces and ended by a newline.
std::string indented_lines(std::string_view text);

}  // namespace rowbench::suite
