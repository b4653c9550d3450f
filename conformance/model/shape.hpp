#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/model/layout.hpp"

namespace rowbench::suite {

/// A modifier that has the GPU make a case's inputs and answers, and says where its buffers lie.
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
/// As `gpu`, and marks the huge shapes of the full suite.
inline constexpr std::string_view huge_modifier = "closed_form";

/// The last part of a workload's name: how its items fall into rows, and its modifiers.
struct Shape {
  enum class Kind {
    regular,       ///< `RxC`, or `AxLxI` for A I rows of L
    uniform,       ///< `uniformM@N`
    power_law,     ///< `power_law@N`
    listed,        ///< `1+0+3x5`: ragged rows of these lengths
    example,       ///< `example`: the variant's worked example, with its known answer
    mostly_empty,  ///< `mostly_empty@N`
  };
  /// What a timed launch finds: L2 flushed, its inputs just written, or that and itself captured in a CUDA
  /// graph.
  enum class Timing { cold, warm, graph };
  static constexpr std::array<std::string_view, 3> timing_names{"cold", "warm", "graph"};
  struct Block {
    std::int64_t rows;
    std::int64_t columns;
  };

  std::string name;
  Kind kind = Kind::regular;
  std::int64_t items = 0;
  std::int64_t mean_length = 0;  ///< Of `uniform`.
  std::vector<Block> blocks;     ///< One for `regular`, several for `listed`.
  std::string modifier;          ///< What a primitive is told: `distribution`, or else all the modifiers.

  std::string distribution;  ///< The modifier whose meaning is the primitive's.
  GpuModifier placement;     ///< All the GpuModifiers together.
  bool on_gpu = false;       ///< It has one of those, or is huge.
  bool huge = false;
  Layout layout;
  Timing timing = Timing::cold;  ///< The others are modifiers, so that no name stands for two kinds of time.
  std::vector<std::int64_t> sizes;  ///< Of a problem's axes.

  /// Throws InputError if `text` is no shape, or an impossible one. A primitive's `own_modifiers` are its
  /// distributions, even if they are spelt as a layout is.
  static Shape parse(std::string_view text);
  static Shape parse(std::string_view text, std::span<const std::string> own_modifiers);

  /// Exact where the shape fixes it, else an estimate that errs high.
  std::int64_t expected_rows() const;
  /// How many items a buffer spans, with a gap after each pitched row.
  std::int64_t extent() const {
    return layout.kind == Layout::Kind::pitched ? blocks.front().rows * layout.pitch : items;
  }
};

}  // namespace rowbench::suite
