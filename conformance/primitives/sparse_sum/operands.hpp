// The two operands of a sparse sum. A shape's modifier says how they relate; docs/cases.md lists them.
#pragma once

#include "conformance/model/primitive.hpp"

namespace rowbench::suite {

const std::vector<std::string>& sparse_modifiers();

/// Both are ragged, whatever the shape.
std::vector<RowLayout> lay_out_sparse_operands(const RowLayout& rows, const Shape& shape, Random random);

/// Gives each operand its columns and its values.
void fill_sparse_operands(Problem& problem, const Recipe& recipe);

}  // namespace rowbench::suite
