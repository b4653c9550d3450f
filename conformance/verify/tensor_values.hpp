#pragma once

#include "conformance/device/device.hpp"
#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

/// Fills input `index` of a problem with values of the recipe's pattern, within the input's range. Special
/// values are planted among those that are there.
void draw_tensor(Device& device, const Array& to, const Tensor& tensor, const Definition::Input& range,
                 std::size_t index, const Recipe& recipe);

}  // namespace rowbench::suite
