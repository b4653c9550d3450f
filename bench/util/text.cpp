#include "bench/util/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/util/regex.hpp"

namespace rowbench::suite {
namespace {

/// Keeps the runs of characters that `kept` matches, and writes every other byte as `\xff` or the like.
std::string escape(std::string_view text, const Regex& kept) {
  constexpr std::size_t window = 1024;  // PCRE2 checks all of the text that it is given.
  std::string shown;
  while (!text.empty()) {
    const std::optional<std::string_view> run = kept.find(text.substr(0, window));
    const bool is_kept = run && run->data() == text.data();
    shown += is_kept ? std::string(*run) : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(is_kept ? run->size() : 1);
  }
  return shown;
}

}  // namespace

std::string format_figure(double value) {
  const int decimals = value >= 99.95     ? 0
                       : value >= 9.995   ? 1
                       : value >= 0.9995  ? 2
                       : value >= 0.09995 ? 3
                                          : 4;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string format_time(double nanoseconds) {
  constexpr std::array<std::string_view, 4> units{"ns", "us", "ms", "s"};
  std::size_t unit = 0;
  for (; nanoseconds >= 999.5 && unit + 1 < units.size(); ++unit) nanoseconds /= 1000;
  return fmt::format("{} {}", format_figure(nanoseconds), units[unit]);
}

std::string format_change(double ratio) {
  const double percent = 100 * (ratio - 1);
  return std::abs(percent) < 0.05 ? "0.0%" : fmt::format("{:+.1f}%", percent);
}

std::string format_compact(double value) {
  constexpr std::array suffixes{"", "K", "M", "G", "T"};
  std::size_t suffix = 0;
  for (; value >= 999.5 && suffix + 1 < suffixes.size(); ++suffix) value /= 1000;
  return fmt::format("{:.3g}{}", value, suffixes[suffix]);
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += alignment[i] == 'l' ? fmt::format("{:<{}}  ", row[i], widths[i])
                                  : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t';
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      escaped += is_control ? '?' : letter;  // XML cannot hold these even as references.
    }
  }
  for (const char* noncharacter : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = escaped.find(noncharacter, at)) != std::string::npos;)
      escaped.replace(at, 3, "\uFFFD");
  }
  return escaped;
}

std::string valid_utf8(std::string_view text) {
  static const Regex any("^[^]+");
  return escape(text, any);
}

std::string display_text(std::string_view text) {
  static const Regex printable(R"(^\P{Cc}+)"), leading("^[^]{1000}(?=[^])");
  constexpr std::size_t enough_bytes = 4004;
  std::string shown = escape(text.substr(0, enough_bytes), printable);
  const std::optional<std::string_view> cut = leading.find(shown);
  return cut ? std::string(*cut) + "..." : shown;
}

std::string display_lines(std::string_view text) {
  static const Regex printable(R"(^[\P{Cc}\n]+)");
  return escape(text, printable);
}

std::string indented_lines(std::string_view text) {
  std::string lines;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    lines += "  " + display_text(text.substr(begin, end - begin)) + '\n';
  }
  return lines;
}

}  // namespace rowbench::suite
