// When a float result is right: the one rule of the host's comparison and the GPU's.
#pragma once

#include <cmath>

#include "conformance/model/anywhere.hpp"
#include "conformance/model/type.hpp"

namespace rowbench::suite {

/// The distance between neighbouring values of a float type.
struct Spacing {
  double relative;   ///< To a normal value.
  double subnormal;  ///< Among the subnormals.

  /// The bound, and one unit in the last place.
  ROWBENCH_ANYWHERE double allowed_error(double expected, double bound) const {
    const double unit = relative * (std::fabs(expected) + bound);
    return bound + (unit < subnormal ? subnormal : unit);
  }
};

constexpr Spacing spacing_of(Type type) {
  if (type == Type::f16) return {0x1p-10, 0x1p-24};
  if (type == Type::bf16) return {0x1p-7, 0x1p-133};
  return type == Type::f32 ? Spacing{0x1p-23, 0x1p-149} : Spacing{0x1p-52, 0x1p-1074};
}

/// An infinity or a NaN must be the expected one.
ROWBENCH_ANYWHERE inline bool agree(double expected, double actual, double allowed_error) {
  if (!std::isfinite(expected) || !std::isfinite(actual))
    return expected == actual || (std::isnan(expected) && std::isnan(actual));
  return std::fabs(actual - expected) <= allowed_error;
}

}  // namespace rowbench::suite
