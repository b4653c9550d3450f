// Text from a report, made harmless in Markdown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/util/text.hpp"

namespace rowbench::suite {

/// A code span, in which Markdown sees no markup, link or mention; fit for a table's cell. Empty for no text.
std::string markdown_code(std::string_view text);

/// These take cells that are Markdown already. `alignment` has an 'l' or an 'r' for each column.
std::string markdown_heading(const std::vector<std::string>& cells, std::string_view alignment);
std::string markdown_row(const std::vector<std::string>& cells);

}  // namespace rowbench::suite
