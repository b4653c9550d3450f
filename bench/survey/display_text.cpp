#include "bench/survey/display_text.hpp"

#include <fmt/format.h>

#include <array>

namespace rowbench::suite {
namespace {

struct Character {
  std::size_t bytes = 1;
  char32_t code = 0;
  bool is_valid = false;

  /// Terminals also obey the second range, in which U+009B is short for ESC [.
  bool is_control() const { return code < 0x20 || (code >= 0x7F && code < 0xA0); }
};

Character first_of(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {1, lead, true};
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead >= 0xF8 || text.size() < bytes) return {};
  char32_t code = lead & (0x7FU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return {};
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code < 0xE000;
  if (code < least_of_length.at(bytes) || code > 0x10FFFF || is_surrogate) return {};
  return {bytes, code, true};
}

std::string escape(std::string_view text, bool controls_too, std::size_t longest) {
  std::string shown;
  while (!text.empty()) {
    if (shown.size() >= longest) return shown + "...";
    const Character character = first_of(text);
    const std::string_view bytes = text.substr(0, character.bytes);
    if (character.is_valid && !(controls_too && character.is_control())) {
      shown += bytes;
    } else {
      for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02x}", byte);
    }
    text.remove_prefix(character.bytes);
  }
  return shown;
}

}  // namespace

std::string valid_utf8(std::string_view text) { return escape(text, false, std::string::npos); }

std::string display_text(std::string_view text) { return escape(text, true, 1000); }

std::string display_lines(std::string_view text) {
  std::string lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    lines += escape(text.substr(0, end), true, std::string::npos) + '\n';
  return lines + escape(text, true, std::string::npos);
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
