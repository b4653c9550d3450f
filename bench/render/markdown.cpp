#include "bench/render/markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rowbench::suite {

std::string markdown_code(std::string_view text) {
  if (text.empty()) return "";
  std::string code;
  for (const char letter : display_text(text)) {
    // A bar ends a cell even within a span, and renderers disagree on one that follows two backslashes.
    if (letter == '|') code += code.ends_with('\\') ? " \\" : "\\";
    code += letter;
  }
  std::string fence = "`";
  while (code.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", code);
}

std::string markdown_heading(const std::vector<std::string>& cells, std::string_view alignment) {
  std::string rule = "|";
  for (const char side : alignment) rule += side == 'l' ? "---|" : "--:|";
  return markdown_row(cells) + rule + '\n';
}

std::string markdown_row(const std::vector<std::string>& cells) {
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

}  // namespace rowbench::suite
