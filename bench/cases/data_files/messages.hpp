// The parts of a message about a bad file.
#pragma once

#include <new>
#include <string>
#include <string_view>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {

/// Runs `work`, and puts the file's name before the cause of its failure.
template <class Work>
auto about_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw InputError(path + ": there is not enough memory for it");
  }
}

/// A piece of a file in quotes, short and safe to print.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "'";
  for (const char letter : text.substr(0, longest)) shown += letter >= ' ' && letter <= '~' ? letter : '?';
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace rowbench::suite
