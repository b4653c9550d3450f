// Random cases for a soak, and the shrinking of one that fails.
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

/// Bisects each number in a failing shape toward 0, as far as the shape still `fails`.
Shape shrink(Shape shape, const std::function<bool(const Shape&)>& fails);

}  // namespace rowbench::suite
