#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowbench::suite {

/// The last part of a workload's name: how its items fall into rows.
struct Shape {
  enum class Kind {
    regular,       ///< `RxC`
    uniform,       ///< `uniformM@N`
    power_law,     ///< `power_law@N`
    listed,        ///< `1+0+3x5`: ragged rows of these lengths
    example,       ///< `example`: the variant's worked example, with its known answer
    mostly_empty,  ///< `mostly_empty@N`
  };
  struct Block {
    std::int64_t rows;
    std::int64_t columns;
  };

  std::string name;
  Kind kind = Kind::regular;
  std::int64_t items = 0;
  std::int64_t mean_length = 0;  ///< Of `uniform`.
  std::vector<Block> blocks;     ///< One for `regular`, several for `listed`.
  std::string modifier;          ///< What follows a colon; its meaning is the primitive's.

  /// Throws InputError if `text` is no shape, or an impossible one.
  static Shape parse(std::string_view text);

  /// Exact where the shape fixes it, else an estimate that errs high.
  std::int64_t expected_rows() const;
};

}  // namespace rowbench::suite
