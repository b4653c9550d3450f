// Random cases for a soak or for a user's kernel, and the shrinking of one that fails.
#pragma once

#include <functional>

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

struct DrawnCase {
  Case subject;
  std::uint64_t seed;  ///< For its inputs and its alignments.
};

/// One of `candidates`, on a random shape that its implementation takes; or, if hardly any is taken, on its
/// own.
DrawnCase draw_case(const std::vector<Case>& candidates, Random random);

/// The case on all the drawn shapes that it takes, from the smallest up, for a GPU with so much memory.
std::vector<Case> on_drawn_shapes(const Case& kernel, Random random, std::int64_t gpu_bytes);

/// Bisects each number in a failing shape toward 0, as far as the shape still `fails`.
Shape shrink(const Primitive& primitive, Shape shape, const std::function<bool(const Shape&)>& fails);

}  // namespace rowbench::suite
