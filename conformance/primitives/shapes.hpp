// Shapes that several primitives name.
#pragma once

#include <string>
#include <vector>

namespace rowbench::suite {

/// 2^28 items in regular rows of 5 to 2^28.
inline std::vector<std::string> row_length_sweep() {
  return {"53687091x5", "8388608x32",  "2684354x100", "268435x1000", "65520x4097",
          "5341x50257", "256x1048576", "16x16777216", "1x268435456"};
}

/// That sweep, and as many items in ragged rows.
inline std::vector<std::string> regular_and_ragged_sweep() {
  std::vector<std::string> shapes = row_length_sweep();
  shapes.insert(shapes.end(), {"uniform16@268435456", "uniform1000@268435456", "power_law@268435456"});
  return shapes;
}

/// Where an index or a byte offset of four-byte items first overflows 32 bits, in one row and in many.
inline std::vector<std::string> shapes_past_32_bits() {
  return {"1x1073741825", "1x2147483647", "1x4294979641", "4294979641x1", "65537x65537"};
}

}  // namespace rowbench::suite
