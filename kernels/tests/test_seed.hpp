#pragma once

#include <cstdlib>

namespace rowbench::test {

/// Of the generated tests, and of the emulator's choices.
inline unsigned seed() {
  const char* const given = std::getenv("ROWBENCH_TEST_SEED");
  return given != nullptr ? std::strtoul(given, nullptr, 10) : 1;
}

}  // namespace rowbench::test
