#pragma once

#include "conformance/verify/compare.hpp"

namespace rowbench::suite::test {

/// "element 3: expected 7, got 9", of the first that is wrong. The arrays are in the device's memory.
inline std::optional<std::string> find_mismatch(const Array& expected, const Array& bounds,
                                                const Array& actual, Device& device = the_cpu()) {
  Comparisons comparisons(device);
  comparisons.expect_values(expected, bounds, actual.bytes().data(), [&](std::int64_t index) {
    return "element " + std::to_string(index) + ": " +
           describe_mismatch(device, expected, bounds, actual.bytes().data(), index);
  });
  return comparisons.first_complaint();
}

}  // namespace rowbench::suite::test
