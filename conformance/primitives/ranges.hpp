// The variants that watch their operator. Item i of u64 is the range of items from i + 1 to i + 1, its first
// number in the high half, and the operator joins two ranges; 0 is no range. That is not commutative, and an
// operator that is given anything but neighbours has seen padding, and sets the second output, which starts
// at 0, to 1.
#pragma once

#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

using RangeTypes = Types<std::uint64_t>;

/// A scan if the extent is `items`, and a reduction if it is `rows`.
void add_range_variant(Primitive& primitive, const std::string& name, Output::Extent extent);

}  // namespace rowbench::suite
