// The shape modifiers that have the GPU make a case's inputs and answers, and say where its buffers lie.
#pragma once

#include <array>

#include "conformance/model/shape.hpp"

namespace rowbench::suite {

struct GpuModifier {
  std::string_view name;
  int input_shift = 0;  ///< In elements past an aligned address. Offsets count as inputs.
  int output_shift = 0;
  bool in_place = false;
};

inline constexpr GpuModifier on_gpu_aligned{"gpu"};
inline constexpr std::array gpu_modifiers{on_gpu_aligned, GpuModifier{"gpu_shifted", 1, 1},
                                          GpuModifier{"gpu_shifted_input", 1, 0},
                                          GpuModifier{.name = "gpu_in_place", .in_place = true}};

/// Null where the host makes the inputs.
inline const GpuModifier* gpu_modifier_of(const Shape& shape) {
  for (const GpuModifier& modifier : gpu_modifiers) {
    if (modifier.name == shape.modifier) return &modifier;
  }
  return nullptr;
}

}  // namespace rowbench::suite
