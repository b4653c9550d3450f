#pragma once

#include <optional>
#include <span>
#include <string>

#include "conformance/model/array.hpp"

namespace rowbench::suite {

struct Mismatch {
  std::int64_t index;
  std::string description;  ///< "expected 3, got 4"
};

/// Finds the first element of `actual` that is wrong. `actual` stands for the elements of `expected` from
/// byte `offset` on. Values must be equal, or both NaN; where `error_bounds` is not empty, a finite float may
/// be off by its bound plus one unit in the last place.
std::optional<Mismatch> find_mismatch(const Array& expected, const Array& error_bounds,
                                      std::span<const std::byte> actual, std::int64_t offset = 0);

/// The offset of the first byte at which two ranges of one length differ.
std::optional<std::int64_t> find_difference(std::span<const std::byte> a, std::span<const std::byte> b);

}  // namespace rowbench::suite
