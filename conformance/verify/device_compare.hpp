// The comparisons of check/compare.hpp, for arrays that are both in a device's memory.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/verify/compare.hpp"

namespace rowbench::suite::oracle {

/// `actual` is as long as `expected`.
std::optional<Mismatch> find_mismatch(Device& device, const Array& expected, const Array& error_bounds,
                                      std::span<std::byte> actual);

/// The first element whose bits differ.
std::optional<std::int64_t> find_changed(Device& device, const Array& original, std::span<std::byte> actual);

}  // namespace rowbench::suite::oracle
